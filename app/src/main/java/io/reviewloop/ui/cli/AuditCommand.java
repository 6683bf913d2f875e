package io.reviewloop.ui.cli;

import io.reviewloop.guard.audit.AuditExportVerifier;
import io.reviewloop.guard.audit.AuditPublicKeys;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.ui.cli.TerminalPrinter.Style;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "audit",
        description = "Exports and checks the audit record.",
        subcommands = {AuditCommand.Export.class, AuditCommand.Verify.class, AuditCommand.Keys.class})
final class AuditCommand {
    @Command(name = "export", description = "Prints the audit record, one entry per line.")
    static final class Export extends ClientCommand {
        @Option(names = "--loop", paramLabel = "ID", description = "Export only this loop's entries.")
        private @Nullable Long loop;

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
        @Override
        int run(ServiceApiClient client) {
            JsonNode keys = client.get("/record/keys");
            return print(
                    keys, () -> keys.forEachEntry((id, key) -> out.block("", "Key " + id + "\n" + key.asString(""))));
        }
    }

    @Command(
            name = "verify",
            description =
                    "Checks an export, or the service's audit record, for changed, missing and reordered entries. Exits with 1 if it finds any.")
    static final class Verify extends ClientCommand {
        private static final int MAX_FAULTS_SHOWN = 50;

        @Parameters(
                arity = "0..1",
                paramLabel = "EXPORT",
                description =
                        "An exported file, which is checked without a service. Default: the running service's whole audit record.")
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
                description = "An earlier export. All its entries must still be present.")
        private @Nullable String earlier;

        @Override
        int run(ServiceApiClient client) {
            var audit = new AuditExportVerifier(keys());
            List<String> faults = new ArrayList<>();
            if (export == null) {
                Runnable notAnEntry = () -> faults.add("The service sent something that is not an entry.");
                AuditRecordReader.fetch(
                        client, null, json -> AuditRecordReader.entry(json).ifPresentOrElse(audit::add, notAnEntry));
            } else {
                faults.addAll(AuditRecordReader.read(process.path(export), audit::add));
            }
            if (earlier != null) {
                audit.expectEarlierExport(readClosingEntry(process.path(earlier)));
            }
            faults.addAll(audit.faults());
            report(audit, faults);
            return faults.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        }

        private static AuditRecordEntry readClosingEntry(Path file) {
            List<AuditRecordEntry> entries = new ArrayList<>();
            AuditRecordReader.read(file, entries::add);
            return entries.stream()
                    .filter(entry -> entry.chain().equals(AuditRecordEntry.EXPORT))
                    .findFirst()
                    .orElseThrow(() -> Problem.invalid(file + " has no closing entry. Give a whole export."));
        }

        private AuditPublicKeys keys() {
            List<Path> files = keyFiles.isEmpty()
                    ? List.of(dataFolder().resolve("record-key.pub"))
                    : keyFiles.stream().map(process::path).toList();
            return new AuditPublicKeys(files.stream()
                    .flatMap(file -> readKeys(file).byId().entrySet().stream())
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, same) -> one)));
        }

        private static AuditPublicKeys readKeys(Path file) {
            String remedy = " Give --key a node's record-key.pub, or what `reviewloop audit keys` printed.";
            try {
                return AuditPublicKeys.parse(Files.readString(file))
                        .orElseThrow(() -> Problem.invalid(file + " holds no Ed25519 public key." + remedy));
            } catch (IOException e) {
                throw Problem.invalid("%s cannot be read (%s).%s".formatted(file, IoErrorText.of(e, file), remedy));
            }
        }

        private void report(AuditExportVerifier audit, List<String> faults) {
            if (json) {
                out.json(JsonTrees.object()
                        .put("intact", faults.isEmpty())
                        .put("entries", audit.entryCount())
                        .put("chains", audit.chains().size())
                        .putPOJO("faults", faults));
            } else if (faults.isEmpty()) {
                String entries = audit.entryCount() + (audit.entryCount() == 1 ? " entry" : " entries");
                String chains = TextFormat.count(audit.chains().size(), "chain");
                out.line(Style.GREEN, "Intact: %s in %s.".formatted(entries, chains));
                out.line(
                        audit.chains().contains(AuditRecordEntry.SEALS)
                                ? "This check cannot detect entries that were removed before they were sealed, which takes about a minute."
                                : "The export has no seals, so this check cannot detect entries that were removed from the end before it was made.");
            } else {
                faults.stream().limit(MAX_FAULTS_SHOWN).forEach(out::line);
                out.line(Style.RED, "Not intact: %s.".formatted(TextFormat.count(faults.size(), "fault")));
            }
        }
    }
}
