package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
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

    static ProblemException unknownFunction(Contract contract, String function) {
        return new ProblemException(ProblemCode.UNKNOWN_ROUTE, contract.name() + " has no function " + function);
    }
}
