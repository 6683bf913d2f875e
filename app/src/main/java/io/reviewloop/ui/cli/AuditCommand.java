package io.reviewloop.ui.cli;

import io.reviewloop.guard.audit.AuditExportVerifier;
import io.reviewloop.guard.audit.AuditPublicKeys;
import io.reviewloop.guard.audit.RecordEntry;
import io.reviewloop.platform.messages.TextFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "audit", description = "Exports and checks the signed record.")
final class AuditCommand {
    private AuditCommand() {}

    static CommandLine create(ProcessContext processContext) {
        return new CommandLine(new AuditCommand())
                .addSubcommand(new Export(processContext))
                .addSubcommand(new Verify(processContext))
                .addSubcommand(new Keys(processContext));
    }

    @Command(name = "export", description = "Prints the record, one entry a line.")
    static final class Export extends ClientCommand {
        @Option(names = "--loop", paramLabel = "ID", description = "Only this loop's.")
        private @Nullable Long loop;

        Export(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            AuditRecordReader.fetch(client, loop, out::json);
            return ExitCode.OK;
        }
    }

    @Command(
            name = "keys",
            description = "Prints every node's public key. Keep them where the database's users cannot write.")
    static final class Keys extends ClientCommand {
        Keys(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            JsonNode keys = client.get("/record/keys");
            if (json) {
                out.json(keys);
            } else {
                keys.properties()
                        .forEach(key -> out.block(
                                "",
                                "Key " + key.getKey() + "\n" + key.getValue().asString("")));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "verify",
            description =
                    "Checks an export, or the service's record, for changed, missing and reordered entries. Exits with 1 if it finds any.")
    static final class Verify extends ClientCommand {
        private static final int MAX_FAULTS_SHOWN = 50;

        @Parameters(
                arity = "0..1",
                paramLabel = "EXPORT",
                description = "A file, which needs no service. Default: the running service's whole record.")
        private @Nullable String export;

        @Option(
                names = "--key",
                paramLabel = "FILE",
                description =
                        "Public keys to trust; repeat it for each node. Default: record-key.pub in the data folder.")
        private List<String> keyFiles = new ArrayList<>();

        @Option(
                names = "--against",
                paramLabel = "EXPORT",
                description = "An earlier export, all of which must still be there.")
        private @Nullable String earlier;

        Verify(ProcessContext processContext) {
            super(processContext);
        }

        @Override
        int run(ServiceApiClient client) {
            var audit = new AuditExportVerifier(keys());
            List<String> faults = new ArrayList<>();
            if (export == null) {
                AuditRecordReader.fetch(
                        client,
                        null,
                        json -> AuditRecordReader.entry(json)
                                .ifPresentOrElse(
                                        audit::add,
                                        () -> faults.add("The service sent something that is not an entry.")));
            } else {
                faults.addAll(AuditRecordReader.read(processContext.path(export), audit::add));
            }
            if (earlier != null) {
                audit.expectEarlierExport(readClosingEntry(processContext.path(earlier)));
            }
            faults.addAll(audit.faults());
            report(audit, faults);
            return faults.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        }

        private static RecordEntry readClosingEntry(Path file) {
            List<RecordEntry> entries = new ArrayList<>();
            AuditRecordReader.read(file, entries::add);
            return entries.stream()
                    .filter(entry -> entry.chain().equals(RecordEntry.EXPORT))
                    .findFirst()
                    .orElseThrow(() -> new CommandException(file + " has no closing entry. Give a whole export."));
        }

        private AuditPublicKeys keys() {
            List<Path> files = keyFiles.isEmpty()
                    ? List.of(dataFolder().resolve("record-key.pub"))
                    : keyFiles.stream().map(processContext::path).toList();
            return new AuditPublicKeys(files.stream()
                    .flatMap(file -> readKeys(file).byId().entrySet().stream())
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, same) -> one)));
        }

        private static AuditPublicKeys readKeys(Path file) {
            String remedy = " Give --key a node's record-key.pub, or what `reviewloop audit keys` printed.";
            try {
                return AuditPublicKeys.parse(Files.readString(file))
                        .orElseThrow(() -> new CommandException(file + " holds no Ed25519 public key." + remedy));
            } catch (IOException e) {
                throw new CommandException(
                        "%s cannot be read (%s).%s".formatted(file, e.getClass().getSimpleName(), remedy));
            }
        }

        private void report(AuditExportVerifier audit, List<String> faults) {
            if (json) {
                ObjectNode result = JsonTrees.object()
                        .put("intact", faults.isEmpty())
                        .put("entries", audit.entryCount())
                        .put("chains", audit.chains().size());
                faults.forEach(result.putArray("faults")::add);
                out.json(result);
            } else if (faults.isEmpty()) {
                out.line(
                        TerminalPrinter.Style.GREEN,
                        "Intact: %d %s in %s."
                                .formatted(
                                        audit.entryCount(),
                                        audit.entryCount() == 1 ? "entry" : "entries",
                                        TextFormat.count(audit.chains().size(), "chain")));
                out.line(
                        audit.chains().contains(RecordEntry.SEALS)
                                ? "Entries that were removed before they were sealed, within about a minute, would not show."
                                : "It has no seals, so entries that were cut off the end before the export would not show.");
            } else {
                faults.stream().limit(MAX_FAULTS_SHOWN).forEach(out::line);
                out.line(
                        TerminalPrinter.Style.RED,
                        "Not intact: %s.".formatted(TextFormat.count(faults.size(), "fault")));
            }
        }
    }
}
