package io.pqtrust.kex;

import io.pqtrust.kit.ServiceArchitecture;

class ArchitectureTest extends ServiceArchitecture {
    ArchitectureTest() {
        super(KexService.class);
    }
}
