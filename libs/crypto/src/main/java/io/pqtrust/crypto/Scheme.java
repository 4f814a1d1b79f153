package io.pqtrust.crypto;

/** How Bouncy Castle runs one row of the catalogue. Each family is one implementation; keys are as in {@link Engine}. */
interface Scheme {
    Engine.Private generate();

    Engine.Public loadPublic(byte[] key);

    Engine.Private loadPrivate(byte[] key);
}
