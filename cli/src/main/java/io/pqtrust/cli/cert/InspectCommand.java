package io.pqtrust.cli.cert;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Say what a certificate, request, key, CRL or trust list holds.",
        footer = "pqtrust inspect bundle.p12")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class InspectCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "PEM, DER, base64, PKCS#7 or PKCS#12.")
    private Path file;

    @Override
    public Exit run(Context context) {
        List<Fields> items = InputFile.read(file, context.passwords(), Inspection::items);
        Fields result = items.getFirst().copy();
        List<String> lines = new ArrayList<>(result.lines());
        if (items.size() > 1) {
            result.and("items", items);
            for (Fields item : items.subList(1, items.size())) {
                lines.add("");
                lines.addAll(item.lines());
            }
        }
        return context.result(result, lines);
    }
}
