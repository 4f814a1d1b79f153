package io.pqtrust.fuzz;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.List;
import java.util.stream.Stream;

/** Several inputs as one, in protobuf's framing, which {@link Tree} can edit. */
public record Fields(List<ByteString> values) {
    public static byte[] of(byte[]... values) {
        var field = UnknownFieldSet.Field.newBuilder();
        Stream.of(values).map(ByteString::copyFrom).forEachOrdered(field::addLengthDelimited);
        return UnknownFieldSet.newBuilder().addField(1, field.build()).build().toByteArray();
    }

    /** Input that is not so framed has none. */
    public static Fields in(byte[] input) {
        try {
            return new Fields(UnknownFieldSet.parseFrom(input).getField(1).getLengthDelimitedList());
        } catch (InvalidProtocolBufferException e) {
            return new Fields(List.of());
        }
    }

    /** A missing one is empty. */
    public byte[] get(int index) {
        return index < values.size() ? values.get(index).toByteArray() : new byte[0];
    }

    /** One of the choices, by the first byte of that field. */
    public <T> T choose(int index, List<T> choices) {
        byte[] field = get(index);
        return choices.get(field.length == 0 ? 0 : Byte.toUnsignedInt(field[0]) % choices.size());
    }
}
