package io.pqtrust.cli;

import picocli.CommandLine.Option;

/** Under which profile and issuer a certificate is made. What is not given is left to the CA. */
final class Issuance {
    @Option(names = "--profile", paramLabel = "PROFILE", description = "The certificate's profile (default identity).")
    String profile = "";

    @Option(
            names = "--issuer",
            paramLabel = "ISSUER",
            description = "The issuer that signs it (default: the one named default).")
    String issuer = "";
}
