package io.pqtrust.lab.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ImplementationsTest {
    @Test
    void the_whole_catalogue_is_there_and_no_two_rows_are_alike() {
        List<Implementation> all = Implementations.all();

        assertThat(all)
                .extracting(Implementation::name)
                .containsAll(Catalogue.all().stream()
                        .filter(row -> row.status() != Algorithm.Status.VERIFY_ONLY)
                        .map(Algorithm::name)
                        .toList());
        assertThat(all)
                .extracting(implementation ->
                        implementation.name() + implementation.subject().engine())
                .doesNotHaveDuplicates();
        assertThat(all)
                .filteredOn(implementation -> implementation.name().matches(".*(SIKE|Rainbow|NTRUSign|GeMSS|Picnic).*"))
                .isNotEmpty()
                .allMatch(implementation -> implementation.subject().standing().isUnsafe()
                        && implementation.issued().isEmpty());
    }

    @Test
    @Tag("lab")
    void an_old_release_shares_no_class_with_ours() throws ClassNotFoundException {
        Class<?> old = OldRelease.V1_73.type("legacy.crypto.sike.SIKEParameters");

        assertThatThrownBy(() -> Class.forName(old.getName())).isInstanceOf(ClassNotFoundException.class);
        assertThat(old.getClassLoader().loadClass("org.bouncycastle.util.Pack"))
                .isNotEqualTo(org.bouncycastle.util.Pack.class);
    }
}
