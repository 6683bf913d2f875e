package io.reviewloop.guard.audit;

import io.reviewloop.guard.audit.AuditRecordEntry.Head;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Seals the audit record, and keeps the last seal in a file, out of reach of whoever truncates the database. */
@Component
public record AuditRecordSealer(AuditRecordStore auditRecords, DataFolder folder) {
    @Scheduled(fixedDelayString = "1m")
    public synchronized void seal() {
        Path lastSealFile = folder.path().resolve("record-seal");
        try {
            String saved =
                    Files.exists(lastSealFile) ? Files.readString(lastSealFile, StandardCharsets.ISO_8859_1) : "";
            Head lastSeal = Head.parse(saved).orElse(Head.EMPTY);
            Head head = auditRecords.seal(lastSeal);
            if (!head.equals(lastSeal)) {
                Path draft = Files.writeString(Path.of(lastSealFile + ".new"), head + "\n");
                Files.move(draft, lastSealFile, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Problem.conflict(
                    "The record cannot be sealed, as %s cannot be read or written (%s). Check its owner and the free disk space."
                            .formatted(lastSealFile, IoErrorText.of(e, lastSealFile)));
        }
    }
}
