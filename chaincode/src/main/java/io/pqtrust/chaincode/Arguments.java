package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.record.Records;
import java.util.List;

/** Reads a function's arguments. */
final class Arguments {
    private Arguments() {}

    static ByteString only(List<ByteString> arguments) {
        if (arguments.size() != 1) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the function takes one argument, not " + arguments.size());
        }
        return arguments.get(0);
    }

    static String text(List<ByteString> arguments) {
        return only(arguments).toStringUtf8();
    }

    static Signed signed(List<ByteString> arguments) {
        return Records.bare(Records.parse(Signed.parser(), only(arguments), "signed request"));
    }

    /** The transient input, which the endorsers see and no block holds. */
    static <T extends Message> T input(WorldState transaction, Parser<T> parser) {
        return Records.parse(
                parser, transaction.transientField(Contract.INPUT).orElse(ByteString.EMPTY), "transient input");
    }

    static ProblemException unknownFunction(Contract contract, String function) {
        return new ProblemException(ProblemCode.UNKNOWN_ROUTE, contract.name() + " has no function " + function);
    }
}
