package io.pqtrust.ca;

import io.pqtrust.kit.ServiceArchitecture;

class ArchitectureTest extends ServiceArchitecture {
    ArchitectureTest() {
        super(CaService.class);
    }
}
