package io.pqtrust.kit.oidc;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which provider is believed, and how its claims are read. A claim's name may be a path, such as {@code realm_access.roles}.
 *
 * @param issuer the tokens' {@code iss}, and the base URL for discovery. It must be https, except on loopback. Without
 *     it, OIDC is off
 * @param audience a value that must be among the tokens' {@code aud}. Required with an issuer
 * @param tlsTrust a PEM file with the CAs of the provider's TLS certificate, in place of those that Java trusts. A
 *     changed file needs no restart
 * @param roleClaim the claim that holds the role, as a text or a list. It may be a path, such as {@code
 *     realm_access.roles}
 * @param adminValue the value of the role claim that makes an admin
 * @param registrarValue the value that makes a registrar, unless the admin's is there too
 * @param auditorValue the value that makes an auditor, unless another role's is there too
 * @param issuersClaim the claim that lists the issuers in the token's scope
 * @param namesClaim the claim that lists the name patterns in the token's scope
 * @param profilesClaim the claim that lists the profiles in the token's scope
 */
@ConfigurationProperties("pqtrust.oidc")
record OidcSettings(
        @DefaultValue("") String issuer,
        @DefaultValue("") String audience,
        @DefaultValue("") String tlsTrust,
        @DefaultValue("roles") String roleClaim,
        @DefaultValue("pqtrust-admin") String adminValue,
        @DefaultValue("pqtrust-registrar") String registrarValue,
        @DefaultValue("pqtrust-auditor") String auditorValue,
        @DefaultValue("pqtrust_issuers") String issuersClaim,
        @DefaultValue("pqtrust_names") String namesClaim,
        @DefaultValue("pqtrust_profiles") String profilesClaim) {}
