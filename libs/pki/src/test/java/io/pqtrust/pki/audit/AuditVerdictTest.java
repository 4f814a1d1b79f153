package io.pqtrust.pki.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.record.v1.AuditHead;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AuditVerdictTest {
    private final List<AuditEntry> log = log("a", "b", "c", "d");

    @Test
    void an_intact_log_is_vouched_for_up_to_its_newest_head() {
        assertThat(check(log, head(3), head(1), head(3)))
                .isEqualTo(new AuditVerdict(AuditChain.at(log.get(3)), 3, Optional.empty()));
    }

    @Test
    void a_change_to_any_field_is_found() {
        AuditEntry entry = log.get(1);
        for (FieldDescriptor field : AuditEntry.getDescriptor().getFields()) {
            Object other = switch (field.getJavaType()) {
                case LONG -> 9L;
                case INT -> 9;
                case MESSAGE -> entry.getTime().toBuilder().setNanos(1000).build();
                default -> entry.getField(field) + "0";
            };
            log.set(1, entry.toBuilder().setField(field, other).build());

            assertThat(check(log).fault()).as(field.getName()).get().asString().startsWith("entry 2 ");
        }
    }

    @Test
    void a_removed_entry_is_found() {
        log.remove(0);
        assertThat(check(log).fault()).contains("entry 1 is missing");
    }

    @Test
    void only_a_head_shows_a_log_that_was_rewritten_or_cut_short() {
        List<AuditEntry> rewritten = log("a", "x", "c", "d");
        assertThat(check(rewritten).isValid()).isTrue();

        assertThat(check(rewritten, head(1), head(3)).fault()).get().asString().contains("rewritten", "entry 3");
        assertThat(check(log.subList(0, 2), head(3)).fault()).get().asString().contains("cut short", "entry 3");
        assertThat(check(List.of(), head(1)).isValid()).isFalse();
    }

    private AuditHead head(int sequence) {
        return AuditHead.newBuilder()
                .setPosition(AuditChain.at(log.get(sequence - 1)).toProto())
                .build();
    }

    private static AuditVerdict check(List<AuditEntry> entries, AuditHead... heads) {
        return AuditVerdict.of(AuditChain.START, entries, List.of(heads));
    }

    private static List<AuditEntry> log(String... actors) {
        List<AuditEntry> entries = new ArrayList<>();
        AuditChain chain = AuditChain.START;
        for (String actor : actors) {
            AuditEntry entry =
                    chain.link(AuditEntry.newBuilder().setActor(actor).build());
            entries.add(entry);
            chain = AuditChain.at(entry);
        }
        return entries;
    }
}
