package io.pqtrust.pki.file;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTextTest {

    /** Statistical detectors take some of these for Thai, Greek or Latin-1. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ë",
                "name\nIñaki Muñoz\n",
                "name\nSeán O’Brien\n",
                "name\nZoë",
                "name\nAnn Ró\n",
                "name,O\nÞóra Größe,Bank A\n",
                "Zoë,Deutsche Versicherung\nStein,Deutsche Versicherung\nStein,Deutsche Versicherung\n"
            })
    void text_with_few_accents_keeps_them_in_every_encoding(String text) {
        String marked = (char) 0xfeff + text;

        assertThat(List.of(
                        text.getBytes(UTF_8),
                        text.getBytes(Charset.forName("windows-1252")),
                        marked.getBytes(UTF_8),
                        marked.getBytes(UTF_16LE),
                        marked.getBytes(UTF_16BE)))
                .map(FileText::decode)
                .containsOnly(text);
    }
}
