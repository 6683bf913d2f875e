package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Reviewer;

/** What the loop has to do about one required or optional reviewer before it can converge on the head. */
sealed interface ReviewerNeed {
    ReviewerNeed NOTHING = new Nothing();

    /** The reviewer has read the head, or is optional and was missed. */
    record Nothing() implements ReviewerNeed {}

    record Request(Reviewer reviewer) implements ReviewerNeed {}

    /** Its review is under way, or should start by itself. */
    record Await(Reviewer reviewer, Step.Wait step) implements ReviewerNeed {}

    /** It is asked again after a wait. A wait that has a known end {@code holdsRound}: no finding is triaged before. */
    record Retry(Step.Wait step, boolean holdsRound) implements ReviewerNeed {}

    record GiveUp(Step step) implements ReviewerNeed {
        static ReviewerNeed because(Cause.HandOff cause) {
            return new GiveUp(new Step.HandOff(cause));
        }
    }
}
