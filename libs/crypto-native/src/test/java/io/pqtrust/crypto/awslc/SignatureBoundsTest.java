package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Peers on different engines must agree even on a signature that its signer built to divide them. Random damage only
 * ever breaks a signature's hash, so these have a correct hash and lie on either side of each other rule of FIPS 204's
 * verification. The key is all zeros, for which anyone can sign.
 */
class SignatureBoundsTest {
    private static final int Q = 8_380_417;
    private static final int N = 256;
    private static final byte[] MESSAGE = {1, 2, 3};

    static final List<Parameters> SETS = List.of(
            new Parameters(Catalogue.ML_DSA_44, 4, 4, 17, 44, 78, 80, 32),
            new Parameters(Catalogue.ML_DSA_65, 6, 5, 19, 16, 196, 55, 48),
            new Parameters(Catalogue.ML_DSA_87, 8, 7, 19, 16, 120, 75, 64));

    /** As in FIPS 204's table 1. {@code highValues} is (q - 1) / 2γ₂. */
    record Parameters(
            Algorithm algorithm, int k, int l, int logGamma1, int highValues, int beta, int omega, int hashBytes) {}

    @ParameterizedTest
    @FieldSource("SETS")
    void both_take_the_largest_response_and_refuse_the_next(Parameters set) {
        int bound = (1 << set.logGamma1()) - set.beta();

        assertVerdict(true, set, bound - 1);
        assertVerdict(true, set, 1 - bound);
        assertVerdict(false, set, bound);
        assertVerdict(false, set, -bound);
        assertVerdict(false, set, 1 << set.logGamma1());
    }

    @ParameterizedTest
    @FieldSource("SETS")
    void both_take_the_most_hints_even_where_the_low_bits_are_zero(Parameters set) {
        int[] most = IntStream.range(N - set.omega(), N).toArray();

        assertVerdict(true, set, 12_345, most);
        assertVerdict(true, set, 0, most);
    }

    @ParameterizedTest
    @FieldSource("SETS")
    void both_refuse_hints_that_are_repeated_or_out_of_order(Parameters set) {
        assertVerdict(true, set, 7, 1, 2);
        assertVerdict(false, set, 7, 2, 1);
        assertVerdict(false, set, 7, 1, 1);
        assertVerdict(false, set, 7, 0, 0);
    }

    private static void assertVerdict(boolean valid, Parameters set, int response, int... hints) {
        byte[] key = new byte[set.algorithm().publicKeyBytes()];
        byte[] signature = signature(set, key, response, hints);
        assertThat(Built.bothEngines())
                .allSatisfy(engine -> assertThat(
                                engine.loadPublic(set.algorithm(), key).verifies(MESSAGE, signature))
                        .as("%s, for the response %s and the hints %s", engine, response, Arrays.toString(hints))
                        .isEqualTo(valid));
    }

    /** The response is the first coefficient of z, whose others are zero. The hints are all in the first row. */
    private static byte[] signature(Parameters set, byte[] key, int response, int[] hints) {
        int[] high = new int[set.k() * N];
        for (int row = 0; row < set.k(); row++) {
            long[] entry = firstEntryOfMatrixRow(row);
            for (int at = 0; at < N; at++) {
                int position = row * N + at;
                high[position] = highBits(
                        set,
                        Math.floorMod(entry[at] * response, Q),
                        IntStream.of(hints).anyMatch(hint -> hint == position));
            }
        }
        byte[] mu = shake(256, 64, shake(256, 64, key), new byte[2], MESSAGE);
        int highWidth = Integer.SIZE - Integer.numberOfLeadingZeros(set.highValues() - 1);

        int[] z = new int[set.l() * N];
        Arrays.fill(z, 1 << set.logGamma1());
        z[0] -= response;

        byte[] packedHints = new byte[set.omega() + set.k()];
        for (int at = 0; at < hints.length; at++) {
            packedHints[at] = (byte) hints[at];
        }
        Arrays.fill(packedHints, set.omega(), packedHints.length, (byte) hints.length);
        return org.bouncycastle.util.Arrays.concatenate(
                shake(256, set.hashBytes(), mu, pack(high, highWidth)), pack(z, set.logGamma1() + 1), packedHints);
    }

    /** UseHint. */
    private static int highBits(Parameters set, int value, boolean hint) {
        int step = (Q - 1) / set.highValues();
        int high = (value + step / 2 - 1) / step;
        boolean above = high < set.highValues() && value > high * step;
        return Math.floorMod(high + (hint ? (above ? 1 : -1) : 0), set.highValues());
    }

    /** ExpandA for a seed of zeros, and the inverse transform by its definition. */
    private static long[] firstEntryOfMatrixRow(int row) {
        byte[] stream = shake(128, 4 * N, new byte[32], new byte[] {0, (byte) row});
        int[] transformed = IntStream.iterate(0, at -> at + 3)
                .map(at -> (stream[at] & 0xff) | (stream[at + 1] & 0xff) << 8 | (stream[at + 2] & 0x7f) << 16)
                .filter(candidate -> candidate < Q)
                .limit(N)
                .toArray();
        long[] coefficients = new long[N];
        for (int index = 0; index < N; index++) {
            long root = power(1753, -(2 * (Integer.reverse(index) >>> 24) + 1));
            long term = transformed[index] * power(N, -1) % Q;
            for (int at = 0; at < N; at++) {
                coefficients[at] = (coefficients[at] + term) % Q;
                term = term * root % Q;
            }
        }
        return coefficients;
    }

    private static long power(int base, int exponent) {
        return BigInteger.valueOf(base)
                .modPow(BigInteger.valueOf(exponent), BigInteger.valueOf(Q))
                .longValueExact();
    }

    private static byte[] pack(int[] values, int width) {
        var bits = new BitSet();
        for (int bit = 0; bit < values.length * width; bit++) {
            bits.set(bit, (values[bit / width] >> (bit % width) & 1) == 1);
        }
        return Arrays.copyOf(bits.toByteArray(), values.length * width / Byte.SIZE);
    }

    private static byte[] shake(int strength, int length, byte[]... parts) {
        var shake = new SHAKEDigest(strength);
        for (byte[] part : parts) {
            shake.update(part, 0, part.length);
        }
        byte[] output = new byte[length];
        shake.doFinal(output, 0, length);
        return output;
    }
}
