package io.pqtrust.cli.cert;

import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a certificate is to say, where there is no request to take it from. */
public final class CertificateOptions {
    @Option(names = "--subject", paramLabel = "DN", description = "Such as 'CN=Alice,O=Bank A'.")
    public String subject = "";

    @Option(names = "--san", paramLabel = "NAME", description = "Such as DNS:www.example.com. May be repeated.")
    public List<String> altNames = List.of();

    @Mixin
    public final IssuanceOptions issuance = new IssuanceOptions();
}
