package io.reviewloop.ui.doctor;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.workspace.confinement.BuildLauncher;
import java.util.stream.Stream;

/** Checks whether builds would be confined as the settings ask. */
public record ConfinementCheck(BuildLauncher builds, BuildLauncher.Placement placement) {
    public static final String NAME = "confinement";

    public DoctorResult run() {
        return switch (placement.confinement()) {
            case BUBBLEWRAP, CONTAINER, CI -> DoctorResult.ok(NAME, placement.explanation());
            case NONE ->
                builds.confinementProblems().isEmpty()
                        ? DoctorResult.warning(NAME, describe(), "Set it to confined.")
                        : DoctorResult.from(NAME, DoctorResult.Level.WARNING, describe());
            case UNAVAILABLE -> DoctorResult.from(NAME, DoctorResult.Level.WARNING, describe());
            case REFUSED -> DoctorResult.from(NAME, DoctorResult.Level.FAILURE, describe());
        };
    }

    /** Describes what prevents confinement on this machine, and then how builds will run. */
    public String describe() {
        return Stream.concat(builds.confinementProblems().stream(), Stream.of(placement.explanation()))
                .collect(joining(" "));
    }
}
