package io.reviewloop.ui.doctor;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Diagnosis;
import io.reviewloop.workspace.confinement.BuildLauncher;
import java.util.stream.Stream;

/** Checks whether builds would be confined as the settings ask. */
public record ConfinementCheck(BuildLauncher builds, BuildLauncher.Placement placement) {
    public static final String NAME = "confinement";

    public Diagnosis run() {
        return switch (placement.confinement()) {
            case BUBBLEWRAP, CONTAINER, CI -> Diagnosis.ok(NAME, placement.explanation());
            case NONE ->
                builds.confinementProblems().isEmpty()
                        ? Diagnosis.warning(NAME, describe(), "Set it to confined.")
                        : Diagnosis.from(NAME, Diagnosis.Level.WARNING, describe());
            case UNAVAILABLE -> Diagnosis.from(NAME, Diagnosis.Level.WARNING, describe());
            case REFUSED -> Diagnosis.from(NAME, Diagnosis.Level.FAILURE, describe());
        };
    }

    /** Describes what prevents confinement on this machine, and then how builds will run. */
    public String describe() {
        return Stream.concat(builds.confinementProblems().stream(), Stream.of(placement.explanation()))
                .collect(joining(" "));
    }
}
