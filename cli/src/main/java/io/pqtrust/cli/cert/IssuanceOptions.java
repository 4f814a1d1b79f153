package io.pqtrust.cli.cert;

import picocli.CommandLine.Option;

/** Under which profile and issuer a certificate is made. What is not given is left to the CA. */
public final class IssuanceOptions {
    @Option(names = "--profile", paramLabel = "PROFILE", description = "The certificate's profile (default identity).")
    public String profile = "";

    @Option(
            names = "--issuer",
            paramLabel = "ISSUER",
            description = "The issuer that signs it (default: the one named default).")
    public String issuer = "";
}
