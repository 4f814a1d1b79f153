package io.pqtrust.pki.x509;

import java.util.StringJoiner;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;

/** Prints a name with commas and the escapes of RFC 4514. Bouncy Castle drops some escapes, so it prints two names alike. */
final class NameText {
    private NameText() {}

    static String of(X500Name name) {
        var text = new StringJoiner(",");
        for (RDN rdn : name.getRDNs()) {
            var attributes = new StringJoiner("+");
            for (AttributeTypeAndValue attribute : rdn.getTypesAndValues()) {
                attributes.add(of(attribute));
            }
            text.add(attributes.toString());
        }
        return text.toString();
    }

    private static String of(AttributeTypeAndValue attribute) {
        String value = Name.text(attribute);
        if (!Name.isText(attribute)) {
            return NameAttributes.printed(attribute.getType()) + "=" + value;
        }
        int first = 0;
        while (value.startsWith(" ", first)) {
            first++;
        }
        int end = value.length();
        while (end > first && value.charAt(end - 1) == ' ') {
            end--;
        }
        var text = new StringBuilder(NameAttributes.printed(attribute.getType())).append('=');
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            boolean special = at < first || at >= end || (at == 0 && next == '#') || ",\"\\+=<>;".indexOf(next) >= 0;
            if (special) {
                text.append('\\');
            }
            text.append(next);
        }
        return text.toString();
    }
}
