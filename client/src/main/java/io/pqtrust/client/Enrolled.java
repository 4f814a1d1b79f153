package io.pqtrust.client;

import io.pqtrust.api.ca.v1.Certificate;

/** A finished enrolment: the new wallet, and both certificates as the CA shows them once anchored. */
public record Enrolled(Wallet wallet, Certificate identity, Certificate kem) {
    @Override
    public String toString() {
        return wallet + " with identity " + identity.getSerial() + " and KEM certificate " + kem.getSerial();
    }
}
