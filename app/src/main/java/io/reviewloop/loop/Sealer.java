package io.reviewloop.loop;

import io.reviewloop.ledger.Journal;
import io.reviewloop.model.Problem;
import io.reviewloop.model.RecordEntry.Head;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Seals the record, and keeps the last seal in a file, where whoever cuts the database back does not reach. */
public final class Sealer {

    private final Journal journal;
    private final Path memory;

    public Sealer(Journal journal, Path memory) {
        this.journal = journal;
        this.memory = memory;
    }

    public synchronized void seal() {
        try {
            Head remembered = Files.exists(memory)
                    ? Head.parse(Files.readString(memory, StandardCharsets.ISO_8859_1))
                            .orElse(Head.EMPTY)
                    : Head.EMPTY;
            Head head = journal.seal(remembered);
            if (!head.equals(remembered)) {
                Path draft = Files.writeString(Path.of(memory + ".new"), head + "\n");
                Files.move(draft, memory, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw Problem.conflict(
                    "The record cannot be sealed, as %s cannot be read or written (%s). Check its owner and the free disk space."
                            .formatted(memory, e));
        }
    }
}
