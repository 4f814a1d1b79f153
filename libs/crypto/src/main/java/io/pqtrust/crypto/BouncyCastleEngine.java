package io.pqtrust.crypto;

/** Runs every algorithm on Bouncy Castle's lightweight API, which spares a command the cost of loading the provider. */
final class BouncyCastleEngine implements Engine {
    static final Engine INSTANCE = new BouncyCastleEngine();

    private BouncyCastleEngine() {}

    @Override
    public String name() {
        return "bouncycastle";
    }

    @Override
    public boolean supports(Algorithm algorithm) {
        return true;
    }

    @Override
    public Private generate(Algorithm algorithm) {
        return algorithm.scheme().generate();
    }

    @Override
    public Public loadPublic(Algorithm algorithm, byte[] key) {
        return algorithm.scheme().loadPublic(key);
    }

    @Override
    public Private loadPrivate(Algorithm algorithm, Secret key) {
        return algorithm.scheme().loadPrivate(key.reveal());
    }

    @Override
    public String toString() {
        return name();
    }
}
