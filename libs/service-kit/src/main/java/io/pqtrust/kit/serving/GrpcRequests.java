package io.pqtrust.kit.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Leaves a request as bytes until its caller is admitted. gRPC would parse it first, and call a bad one its own failure. */
final class GrpcRequests implements MethodDescriptor.Marshaller<ByteString> {
    static <R extends Message> MethodDescriptor<ByteString, R> unparsed(Rpc<?, R> rpc) {
        return rpc.method().toBuilder(new GrpcRequests(), rpc.method().getResponseMarshaller())
                .build();
    }

    @SuppressWarnings("unchecked") // A message's parser gives that message's type.
    static <Q extends Message> Q read(Rpc<Q, ?> rpc, ByteString encoded) {
        Q empty = rpc.emptyRequest();
        MessageLimits.requireFewFields(empty.getDescriptorForType(), encoded);
        try {
            return (Q) empty.getParserForType().parseFrom(encoded);
        } catch (InvalidProtocolBufferException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "the request is no well-formed "
                            + empty.getDescriptorForType().getName(),
                    e);
        }
    }

    @Override
    public InputStream stream(ByteString encoded) {
        return encoded.newInput();
    }

    @Override
    public ByteString parse(InputStream message) {
        try {
            return UnsafeByteOperations.unsafeWrap(message.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
