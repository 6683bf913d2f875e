package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came with a fix.
 *
 * @param reproduction null if the fixer named no test
 * @param alsoFixed the other places in which the same fault was fixed
 */
public record FixDetails(@Nullable Reproduction reproduction, List<OtherPlace> alsoFixed) {
    public static final FixDetails NONE = new FixDetails(null, List.of());

    /**
     * The test that the fixer named, and what the builds showed about it. The name is untrusted text.
     *
     * @param testedOn the commit on which the test was built without the fix; null if it was not
     */
    public record Reproduction(
            String test,
            Reproduction.Outcome outcome,
            @Nullable CommitId testedOn) {
        public enum Outcome {
            /** The test ran and failed without the fix, and passed with it. */
            REPRODUCED,
            /** Without the fix, the test passed, was skipped or was not picked up. */
            DID_NOT_FAIL,
            /** The builds show neither, for example because the test does not compile without the fix. */
            UNCONFIRMED,
            /** No build was run for it. */
            NOT_CHECKED
        }

        public static Reproduction notChecked(String test) {
            return new Reproduction(test, Outcome.NOT_CHECKED, null);
        }
    }

    /** {@code line} is from before the fix. {@code growth} is how many lines the fix added there, net. */
    public record OtherPlace(String path, int line, int growth) {
        public String location() {
            return path + ":" + line;
        }
    }

    public FixDetails with(@Nullable Reproduction other) {
        return new FixDetails(other, alsoFixed);
    }
}
