package io.pqtrust.lab.peers;

import java.util.List;

/** The classical CAs. Each constant's label is also the name of its program. */
enum ClassicalCa {
    VAULT("vault"),
    CFSSL("cfssl", "sqlite3"),
    STEP_CA("step-ca");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> programs;

    ClassicalCa(String... programs) {
        this.programs = List.of(programs);
    }

    String label() {
        return programs.getFirst();
    }

    /** Those of its programs that the machine lacks. */
    List<String> missing(SearchPath path) {
        return programs.stream().filter(program -> path.find(program).isEmpty()).toList();
    }

    CaUnderTest start(Workspace site, int port) {
        return switch (this) {
            case VAULT -> Vault.start(site, port);
            case CFSSL -> Cfssl.start(site, port);
            case STEP_CA -> StepCa.start(site, port);
        };
    }
}
