package io.pqtrust.devstack;

/** Who listens where, counting from a stack's first port. */
record Ports(int first) {
    private static final int HIGHEST_FIRST = 65_536 - FreePorts.RUN;

    Ports {
        if (first < 1 || first > HIGHEST_FIRST) {
            throw new DevStackException("a stack takes " + FreePorts.RUN + " ports, so the first must be between 1 and "
                    + HIGHEST_FIRST + ", not " + first);
        }
    }

    int rest(Service service) {
        return first
                + switch (service) {
                    case CA -> 0;
                    case KEX -> 1;
                    case LEDGER -> 2;
                };
    }

    int grpc(Service service) {
        return rest(service) + 3;
    }

    String url(Service service) {
        return "http://127.0.0.1:" + rest(service);
    }

    int postgres() {
        return first + 10;
    }

    int kafka() {
        return first + 11;
    }

    int kafkaController() {
        return first + 12;
    }

    /** Its two services fall on the ports from 13 to 17. */
    Ports ofSecondMember() {
        return new Ports(first + 12);
    }

    int firstOfFabric() {
        return first + 20;
    }

    void requireFree() {
        for (Service service : Service.values()) {
            FreePorts.require(rest(service), service.program());
            FreePorts.require(grpc(service), service.program() + "'s gRPC");
        }
        FreePorts.require(postgres(), "PostgreSQL");
        FreePorts.require(kafka(), "Kafka");
        FreePorts.require(kafkaController(), "Kafka's controller");
    }
}
