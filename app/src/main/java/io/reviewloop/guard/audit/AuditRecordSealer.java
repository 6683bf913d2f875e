package io.reviewloop.guard.audit;

import io.reviewloop.guard.audit.AuditRecordEntry.Head;
import io.reviewloop.platform.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Seals the audit record, and keeps the last seal in a file, out of reach of someone who truncates the database. */
public final class AuditRecordSealer {

    private final AuditRecordStore auditRecords;
    private final Path lastSealFile;

    public AuditRecordSealer(AuditRecordStore auditRecords, Path lastSealFile) {
        this.auditRecords = auditRecords;
        this.lastSealFile = lastSealFile;
    }

    public synchronized void seal() {
        try {
            Head lastSeal = Files.exists(lastSealFile)
                    ? Head.parse(Files.readString(lastSealFile, StandardCharsets.ISO_8859_1))
                            .orElse(Head.EMPTY)
                    : Head.EMPTY;
            Head head = auditRecords.seal(lastSeal);
            if (!head.equals(lastSeal)) {
                Path draft = Files.writeString(Path.of(lastSealFile + ".new"), head + "\n");
                Files.move(draft, lastSealFile, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Problem.conflict(
                    "The record cannot be sealed, as %s cannot be read or written (%s). Check its owner and the free disk space."
                            .formatted(lastSealFile, e));
        }
    }
}
