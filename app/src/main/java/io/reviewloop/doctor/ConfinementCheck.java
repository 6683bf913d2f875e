package io.reviewloop.doctor;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Diagnosis;
import io.reviewloop.workspace.Builds;
import java.util.stream.Stream;

/** Whether builds would be confined as the settings ask. */
public record ConfinementCheck(Builds builds, Builds.Placement placement) {
    public static final String NAME = "confinement";

    public Diagnosis examine() {
        return switch (placement.confinement()) {
            case BUBBLEWRAP, CONTAINER, CI -> Diagnosis.ok(NAME, placement.explanation());
            case NONE ->
                builds.obstacles().isEmpty()
                        ? Diagnosis.warning(NAME, account(), "Set it to confined.")
                        : Diagnosis.from(NAME, Diagnosis.Level.WARNING, account());
            case UNAVAILABLE -> Diagnosis.from(NAME, Diagnosis.Level.WARNING, account());
            case REFUSED -> Diagnosis.from(NAME, Diagnosis.Level.FAILURE, account());
        };
    }

    /** What stands in the machine's way, and then what becomes of builds. */
    public String account() {
        return Stream.concat(builds.obstacles().stream(), Stream.of(placement.explanation()))
                .collect(joining(" "));
    }
}
