package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.Given.HEAD;
import static io.reviewloop.loop.rules.Given.NOON;
import static io.reviewloop.review.ReviewerRole.ANSWER;
import static io.reviewloop.review.ReviewerRole.IGNORE;
import static io.reviewloop.review.ReviewerRole.OPTIONAL;
import static io.reviewloop.review.ReviewerRole.REQUIRED;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.Reviewers;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of a loop whose reviewers are not Copilot alone. */
class SeveralReviewersTest {
    private static final PlainTextBot HERON = new PlainTextBot("Heron", true);
    private static final PlainTextBot WREN = new PlainTextBot("Wren", false);
    private static final CommitId OLD = new CommitId("b".repeat(40));
    private static final Decision DECLINED = new Decision(Action.DECLINE, "decline.style", "It is a nit.");

    private static Given only(PlainTextBot bot) {
        return new Given().listed(bot, REQUIRED);
    }

    private static Given besideCopilot(PlainTextBot bot, ReviewerRole role) {
        return new Given().listed(Reviewers.DEFAULT, REQUIRED).listed(bot, role);
    }

    private static Given afterCleanCopilot(PlainTextBot bot, ReviewerRole role) {
        return besideCopilot(bot, role).unseenReview(SampleData.reviewBody("18-e-clean.md"), NOON);
    }

    private static String next(Given given, int minutes) {
        return CauseText.forOperator(given.observedAfter(ofMinutes(minutes))
                .decideAfter(ofMinutes(minutes))
                .cause());
    }

    private static Instant at(int minutes) {
        return NOON.plus(ofMinutes(minutes));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                           | NOT_ASKED | Waiting for Heron to review
            running                      | RUNNING   | Waiting for Heron to review
            clean OLD                    | NOT_ASKED | Waiting for Heron to review
            LGTM                         | UNKNOWN   | Waiting for Heron to review
            findings HEAD                | FINDINGS  | Waiting for Heron to review
            failed                       | FAILED    | Heron hit an error
            limited                      | LIMITED   | Heron's quota is used up
            skipped                      | SKIPPED   | Asking Heron to review
            clean HEAD                   | CLEAN     | Every required reviewer has read the head, aaaaaaa. Copilot and Heron raised nothing new.
            """)
    void onlyEvidenceThatNamesTheHeadEndsTheLoop(String summary, ReviewerState.Kind state, String sentence) {
        Given given = afterCleanCopilot(HERON, REQUIRED)
                .botSays(HERON, summary.replace("OLD", OLD.value()).replace("HEAD", HEAD.value()), NOON)
                .checks(SampleData.checkRuns("heron PASSED"));

        assertThat(next(given, 0)).startsWith(sentence);
        assertThat(given.reviewerStatuses())
                .extracting(ReviewerStatus::name, ReviewerStatus::state, ReviewerStatus::read)
                .containsExactly(
                        tuple("Copilot", ReviewerState.Kind.CLEAN, true),
                        tuple("Heron", state, state == ReviewerState.Kind.CLEAN));
    }

    @Test
    void aLoopNeedsNoCopilot() {
        Given given = only(WREN);
        assertThat(given.observed().decide())
                .isEqualTo(new Step.RequestByComment(WREN, "Asking Wren to review aaaaaaa."));

        Proof proof = given.asked(WREN, NOON)
                .botSays(WREN, "clean " + HEAD, NOON)
                .observed()
                .decide()
                .proof();

        assertThat(proof.reviewUrl()).isEqualTo("summary");
        assertThat(proof.isReadByEveryRequiredReviewer(HEAD)).isTrue();
        assertThat(proof.isReadByEveryRequiredReviewer(OLD)).isFalse();
        assertThat(proof.covers(ReviewerRoles.COPILOT_ALONE)).isFalse();
    }

    @Test
    void aBotThatDoesNotStartIsAskedTwiceAndTheHandOffSaysWhyItMayNotListen() {
        Given given = only(HERON);

        assertThat(next(given, 4)).startsWith("Waiting for Heron");
        assertThat(next(given, 5)).startsWith("Asking Heron");
        assertThat(next(given.asked(HERON, at(5)), 24)).startsWith("Waiting for Heron");
        assertThat(next(given, 25)).startsWith("Asking Heron");
        assertThat(next(given.asked(HERON, at(25)), 45))
                .contains("no sign of starting", "may ignore a comment from a GitHub App", "`@heron review`");
        assertThat(next(given.botSays(HERON, "LGTM", at(45)), 45)).contains("a format that ReviewLoop does not know");
        assertThat(next(given.resumed(), 46)).startsWith("Asking Heron");
    }

    @Test
    void aStatedQuotaIsWaitedOutAndThenRequestedAgain() {
        Given given = only(HERON).botSays(HERON, "limited " + at(42), NOON);

        assertThat(given.observed().decideAfter(ofMinutes(41)))
                .isEqualTo(new Step.Wait(new Cause.ReviewerQuota("Heron", at(42)), at(42)));
        assertThat(next(given, 42)).startsWith("Asking Heron");
        assertThat(next(given.asked(HERON, at(42)), 43))
                .as("the old notice is no answer to the new request")
                .startsWith("Waiting for Heron");
    }

    @Test
    void aBotThatKeepsFailingGetsFiveComments() {
        Given given = only(WREN);
        for (int minute = 0; minute < 50; minute += 10) {
            assertThat(next(given, minute)).startsWith("Asking Wren");
            next(given.asked(WREN, at(minute)).botSays(WREN, "failed", at(minute + 1)), minute + 1);
        }

        assertThat(next(given, 50)).startsWith("Wren failed to review 5 times");
    }

    @Test
    void aBotThatSkipsTheHeadEvenWhenAskedHandsOff() {
        Given given = only(HERON).asked(HERON, NOON).botSays(HERON, "skipped", at(1));

        assertThat(next(given, 1)).startsWith("Heron did not review aaaaaaa: \"Reviews are paused.\"");
    }

    @Test
    void anOptionalBotIsAwaitedUntilItsTimeOutAndTheProofSaysThatItWasMissed() {
        Given given = afterCleanCopilot(WREN, OPTIONAL).asked(WREN, NOON);

        assertThat(next(given, 19)).startsWith("Waiting for Wren");
        assertThat(next(given, 20)).endsWith("Copilot raised nothing new. It was not reviewed by the optional Wren.");
        Proof proof = given.decideAfter(ofMinutes(20)).proof();
        assertThat(proof.reviewers()).extracting(ReviewerStatus::read).containsExactly(true, false);
        assertThat(proof.isReadByEveryRequiredReviewer(HEAD)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"10, Heron's quota is used up", "30, Every required reviewer"})
    void anOptionalBotsQuotaIsWaitedOutOnlyWithinItsTimeOut(int minutes, String sentence) {
        assertThat(next(afterCleanCopilot(HERON, OPTIONAL).botSays(HERON, "limited " + at(minutes), NOON), 0))
                .startsWith(sentence);
    }

    @Test
    void everyReviewerIsAskedAndAwaitedBeforeAnyFindingIsTriaged() {
        Given given = besideCopilot(HERON, REQUIRED).listed(WREN, OPTIONAL).botReview(HERON, "Findings", HEAD, true);

        assertThat(next(given, 0)).startsWith("Asking Copilot");
        assertThat(next(given.requestTaken(), 0)).startsWith("Asking Wren");
        assertThat(next(given.asked(WREN, NOON), 0)).isEqualTo("Waiting for Copilot and Wren to review aaaaaaa.");
        assertThat(next(given.unseenReview(SampleData.reviewBody("18-e-clean.md"), NOON), 1))
                .isEqualTo("Waiting for Wren to review aaaaaaa.");
        assertThat(next(given.botReview(WREN, "Findings\nIt leaks.", HEAD, false), 2))
                .isEqualTo("Triaging 2 findings.");
        assertThat(given.findings())
                .extracting(
                        finding -> finding.remark().author(),
                        finding -> finding.remark().round())
                .containsExactly(tuple("Heron", 1), tuple("Wren", 1));
    }

    @Test
    void findingsOnAnEarlierHeadAreAnsweredBeforeAnyRequest() {
        assertThat(next(besideCopilot(WREN, REQUIRED).botReview(WREN, "Findings", OLD, true), 0))
                .isEqualTo("Triaging 1 finding.");
    }

    @Test
    void aBotIsNotAskedAboutTheSameHeadOnceItsFindingsAreAnswered() {
        Given given = only(WREN)
                .botReview(WREN, "Findings\nA nit.", HEAD, false)
                .observed()
                .answered(DECLINED);

        assertThat(next(given, 0)).endsWith("Each finding of Wren has an answer.");
    }

    @Test
    void findingsThatNeverShowAndAnUnknownBodyAreDoubts() {
        Given unseen = only(HERON).botSays(HERON, "findings " + HEAD, NOON).observed();

        assertThat(next(unseen, 2)).startsWith("Heron's review counts 1 finding that ReviewLoop cannot see.");
        assertThat(next(only(HERON).botReview(HERON, "All good", HEAD, false), 0))
                .startsWith("Heron's review is in a format that ReviewLoop cannot read.");
    }

    @Test
    void aReviewFromBeforeAForcePushOrAResultForAnotherBaseIsNoEvidence() {
        Given repointed =
                only(WREN).botReview(WREN, "Findings", HEAD, false).timeline(new PullRequestTimeline(at(1), null));
        Given rebased = only(WREN).botSays(WREN, "clean " + HEAD, NOON).timeline(new PullRequestTimeline(null, at(1)));

        assertThat(List.of(next(repointed, 2), next(rebased, 2)))
                .allMatch(sentence -> sentence.startsWith("Asking Wren"));
    }

    @Test
    void aRequestCommentIsFoundAgainIfItsResponseOrTheDatabaseWasLost() {
        Given lostResponse = only(WREN).requestOf(WREN, Outcome.UNKNOWN, NOON).requestComment(WREN, NOON);
        Given lostDatabase = only(WREN).requestComment(WREN, NOON);

        assertThat(List.of(next(lostResponse, 3), next(lostDatabase, 3), next(lostDatabase, 4)))
                .containsOnly("Waiting for Wren to review aaaaaaa.");
        assertThat(lostDatabase.inputAfter(Duration.ZERO).stored().requests()).hasSize(1);
        assertThat(next(only(WREN).requestOf(WREN, Outcome.UNKNOWN, NOON), 3)).startsWith("Asking Wren");
    }

    @Test
    void anAnsweredBotIsTriagedButNeverAwaitedAndAnIgnoredOneIsNotSeen() {
        assertThat(next(afterCleanCopilot(WREN, ANSWER), 0)).startsWith("Every required reviewer");
        assertThat(next(afterCleanCopilot(WREN, ANSWER).botReview(WREN, "", HEAD, true), 0))
                .startsWith("Triaging 1");
        assertThat(next(afterCleanCopilot(WREN, IGNORE).botReview(WREN, "Findings\nA nit.", HEAD, true), 0))
                .isEqualTo("Copilot reviewed the head, aaaaaaa, and raised nothing new.");
    }

    @Test
    void aListedBotsCheckIsNotOneOfTheCode() {
        Snapshot snapshot = only(HERON)
                .checks(SampleData.checkRuns("heron FAILED, wren FAILED"))
                .inputAfter(Duration.ZERO)
                .snapshot();

        assertThat(snapshot.codeCheckRuns()).extracting(CheckRun::name).containsExactly("wren");
    }

    @Test
    void aRoundIsAHeadThatAReviewerReviewedOrThatWePushed() {
        Given given = besideCopilot(HERON, REQUIRED)
                .unseenReview(SampleData.reviewBody("18-e-clean.md"), NOON, OLD)
                .botReview(HERON, "Findings", OLD, false)
                .observed();
        assertThat(given.inputAfter(Duration.ZERO).round()).isEqualTo(1);

        assertThat(given.pushed(null)
                        .observed()
                        .inputAfter(Duration.ZERO)
                        .stored()
                        .rounds())
                .extracting(Round::round, Round::reviewCommitOid, Round::reviewers)
                .containsExactly(tuple(1, OLD, List.of("Copilot", "Heron")), tuple(2, HEAD, List.of()));
        assertThat(given.botSays(HERON, "clean " + HEAD, NOON)
                        .observed()
                        .inputAfter(Duration.ZERO)
                        .round())
                .isEqualTo(2);
    }

    @Test
    void addingAReviewerKeepsTheRoundsSoFar() {
        Given given = new Given().roundsOfOlderHeads(3).listed(HERON, REQUIRED).botSays(HERON, "clean " + HEAD, NOON);

        assertThat(given.observed().inputAfter(Duration.ZERO).round()).isEqualTo(3);
    }

    @Test
    void findingsThatAreAnnouncedAfterACleanResultForTheSameHeadAreAwaited() {
        Given given = only(HERON).botSays(HERON, "clean " + HEAD, NOON).observed();

        assertThat(next(given.botSays(HERON, "findings " + HEAD, at(1)), 1)).startsWith("Waiting for Heron");
        assertThat(next(given, 3)).startsWith("Heron's review counts 1 finding that ReviewLoop cannot see.");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # Seconds from the review to the announcement, minutes since the review, the next step
            30,  1,  Every required reviewer
            600, 11, Waiting for Wren
            600, 12, Every required reviewer
            """)
    void findingsThatAreAnnouncedAgainAreAwaitedForTheReadLag(int announced, int minutes, String sentence) {
        Given given = only(WREN)
                .botReview(WREN, "Findings\nA nit.", HEAD, false)
                .observed()
                .answered(DECLINED);

        assertThat(next(given.botSays(WREN, "findings " + HEAD, NOON.plusSeconds(announced)), minutes))
                .startsWith(sentence);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # What happened between the change of base and the edit of the summary, whether the bot has read the head
            nothing,       false
            request,       false
            running,       true
            force-push,    true
            earlier run,   true
            unproven run,  false
            """)
    void anEditedSummaryIsCleanForANewBaseOnlyWithEvidence(String between, boolean read) {
        Given given = only(WREN).timeline(new PullRequestTimeline(between.equals("force-push") ? at(2) : null, at(1)));
        switch (between) {
            case "request" -> given.asked(WREN, at(29));
            case "running" -> given.botSays(WREN, "running", at(29));
            case "earlier run", "unproven run" ->
                given.continuing(CarriedState.initial(HEAD, CarriedState.Used.NONE, at(28))
                        .withReviews(new CarriedState.Reviews(List.of(), null, List.of(read ? "Wren" : "Copilot"))));
            default -> {}
        }

        given.observedAfter(ofMinutes(29)).botSays(WREN, "clean " + HEAD, at(30));

        assertThat(next(given, 30).startsWith("Every required reviewer")).isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # The earlier request, its head, whether GitHub still lists it, --renew, minutes since, the next step
            TAKEN,    a, false, false, 19, Waiting for Copilot
            TAKEN,    a, false, false, 20, Every required reviewer
            TAKEN,    a, true,  false, 20, Every required reviewer
            NO_QUOTA, a, false, false, 1,  Every required reviewer
            TAKEN,    a, false, true,  20, Asking Copilot
            TAKEN,    b, false, false, 20, Asking Copilot
            """)
    void anOptionalCopilotIsAskedOnceForEachHeadInAllRuns(
            Outcome outcome, String head, boolean listed, boolean renew, int minutes, String sentence) {
        CarriedState earlier = new Given()
                .request(outcome, new CommitId(head.repeat(40)), NOON)
                .carried();
        Given given = only(WREN)
                .listed(Reviewers.DEFAULT, OPTIONAL)
                .botSays(WREN, "clean " + HEAD, NOON)
                .continuing(renew ? earlier.renewed() : earlier);

        assertThat(next(listed ? given.reviewPending() : given, minutes)).startsWith(sentence);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # Heads in earlier runs, whether this head is one of them, the rounds carried, the cause of a triage
            4,  false, 5,  working
            4,  true,  4,  working
            30, true,  30, working
            30, false, 31, round_limit
            """)
    void aHeadThatABotReviewedUnaskedIsCarriedAsOneRound(int heads, boolean counted, int rounds, String cause) {
        CarriedState earlier = CarriedState.initial(OLD, new CarriedState.Used(0, 0, 0, 0, 0, heads, 0), NOON)
                .withReviews(new CarriedState.Reviews(List.of((counted ? HEAD : OLD).value()), null, List.of()));
        Given given = only(HERON)
                .continuing(earlier)
                .botSays(HERON, "clean " + HEAD, at(1))
                .observedAfter(ofMinutes(1));
        RuleInput input = given.inputAfter(ofMinutes(1));
        Step step = CarriedStateRules.insteadOf(
                new Step.Triage(List.of(), "Judging."),
                earlier,
                input.snapshot(),
                input.stored(),
                input.policy(),
                input.now());

        assertThat(given.carried().used().rounds()).isEqualTo(rounds);
        assertThat(given.carried().reviews().countedHeads()).endsWith(HEAD.value());
        assertThat(given.carried().reviews().headReadBy()).containsExactly("Heron");
        assertThat(given.carried().renewed().used().rounds()).isZero();
        assertThat(step.cause().wireName()).isEqualTo(cause);
    }

    @Test
    void aLateReviewOfAnEarlierHeadCausesNoSecondRequest() {
        Given given = only(WREN).asked(WREN, NOON).botReview(WREN, "Findings", OLD, false);

        assertThat(next(given, 1)).startsWith("Waiting for Wren");
    }

    @Test
    void aStatedQuotaAlsoHoldsInTheNextRun() {
        Given given = only(HERON).botSays(HERON, "limited " + at(42), NOON).observed();

        assertThat(next(given.resumed(), 10)).startsWith("Heron's quota is used up");
    }

    @Test
    void aQuotaThatEndedBeforeThePushLetsTheBotStartByItself() {
        Given given = only(HERON).botSays(HERON, "limited " + at(-60), at(-90)).observed();

        assertThat(next(given, 1)).startsWith("Waiting for Heron");
        assertThat(next(given, 5)).startsWith("Asking Heron");
    }

    @ParameterizedTest
    @CsvSource({
        "OPTIONAL, '',      -19, Waiting for Wren",
        "OPTIONAL, '',      -20, Every required reviewer",
        "OPTIONAL, skipped, -2,  Every required reviewer",
        "OPTIONAL, failed,  -30, Every required reviewer",
        "REQUIRED, '',      -20, Asking Wren"
    })
    void aNewDatabaseContinuesFromAnEarlierRunsRequest(ReviewerRole role, String answer, int asked, String sentence) {
        Given given =
                afterCleanCopilot(WREN, role).requestComment(WREN, at(asked)).botSays(WREN, answer, at(asked + 1));

        assertThat(next(given, 0)).startsWith(sentence);
    }

    @Test
    void anEarlierRunsRequestIsNotCarriedAsASecondRound() {
        RuleInput input = only(WREN).requestComment(WREN, NOON).observed().inputAfter(Duration.ZERO);
        var earlier = CarriedStateRules.estimate(input.snapshot(), NOON);

        assertThat(CarriedStateRules.current(
                                input.loop().status(), input.snapshot(), input.stored(), earlier, input.limits(), NOON)
                        .used()
                        .rounds())
                .isEqualTo(1);
    }

    @Test
    void aPausedLoopCountsTheHeadsThatWereAnsweredUnderAnotherDatabase() {
        RuleInput input = only(WREN)
                .observed()
                .statusAfter(new Step.Pause())
                .botReview(WREN, "Findings", OLD, true)
                .threadsDeclinedOnGitHub()
                .botReview(WREN, "Findings", HEAD, true)
                .inputAfter(Duration.ZERO);
        var events = SnapshotObserver.observe(input.snapshot(), input.stored(), input.policy(), NOON);

        assertThat(LoopUpdate.apply(input.stored(), events, NOON, table -> 1)
                        .stored()
                        .rounds())
                .extracting(Round::round, Round::reviewCommitOid)
                .containsExactly(tuple(1, OLD));
        assertThat(CarriedStateRules.estimate(input.snapshot(), NOON).used().rounds())
                .isEqualTo(1);
    }

    @Test
    void aThreadFromBeforeItsBotWasListedIsThatReviewersFinding() {
        Given given = new Given().botReview(WREN, "Findings", HEAD, true).observed();
        RuleInput input = given.listed(WREN, REQUIRED).observed().inputAfter(Duration.ZERO);

        assertThat(input.stored().findings()).singleElement().matches(input.stored()::isFromReviewer);
    }

    @Test
    void settingsThatRequireNobodyHandOff() {
        assertThat(next(new Given().listed(Reviewers.DEFAULT, IGNORE), 0)).contains("leaves no reviewer required");
    }

    @ParameterizedTest
    @CsvSource({
        "FIX,      FIX,      FIX,      1",
        "FIX,      DECLINE,  FIX,      1",
        "ESCALATE, FIX,      ESCALATE, 1",
        "DECLINE,  DECLINE,  DECLINE,  1",
        "DECLINE,  FIX,      FIX,"
    })
    void aMergedFindingFollowsTheFirstButIsNeverDeclinedForIt(Action first, Action own, Action result, Long sameAs) {
        Decision merged = SamePointRules.merge(
                new Decision(own, "own", ""),
                EarlierRoundFixtures.raised(1, 1, "a.txt", 1, "It leaks."),
                new Decision(first, "first", ""));

        assertThat(merged.action()).isEqualTo(result);
        assertThat(merged.grounds().sameAs()).isEqualTo(sameAs);
    }
}
