package io.pqtrust.cli;

import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a certificate is to say, where there is no request to take it from. */
final class TermsOptions {
    @Option(names = "--subject", paramLabel = "DN", description = "Such as 'CN=Alice,O=Bank A'.")
    String subject = "";

    @Option(names = "--san", paramLabel = "NAME", description = "Such as DNS:www.example.com. May be repeated.")
    List<String> altNames = List.of();

    @Mixin
    final Issuance issuance = new Issuance();
}
