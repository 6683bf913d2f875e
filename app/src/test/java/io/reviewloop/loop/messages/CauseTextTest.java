package io.reviewloop.loop.messages;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Proof;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.BundledResources;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.BeanUtils;
import tools.jackson.databind.json.JsonMapper;

class CauseTextTest {
    private static final CommitId HEAD = new CommitId("a".repeat(40));
    private static final JsonMapper JSON = JsonMapper.shared();

    /** These names are documented and stored, so one may be added, but none changed. */
    private static final String WIRE_NAMES = """
            access_denied all_paused branch_keeps_changing cannot_build checks_fail_after_other_push
            checks_fail_after_repair checks_fail_after_revert checks_pending checks_timed_out
            checks_undecided checks_unreadable closed coding_agent_not_started coding_agent_working confidential converged
            costly_retry credential_rejected daily_spend_cap disk_full draft dry_run_over fork_deleted
            fork_not_editable github_unavailable head_is_default_branch head_not_shown head_still_not_shown
            invalid_repository_settings
            checks_fail_after_earlier_run lease_held lease_lost run_ended taking_lease
            label_removed loop_spend_cap merge_conflict mergeability_unknown merged model_spend_cap model_token_cap
            no_model no_progress
            no_recap_at_limit no_work_slot nothing_to_revert open_doubt paused pending_own_review
            private_repository proposal_rejected push_not_shown push_rejected quiet_period rate_limit
            recap_verdict repeated_crash repeated_fault replies_not_shown request_needs_approval
            request_not_shown rerun_pending restored_from_backup retrying revert_conflicts
            revert_fails_build revert_fails_diff_check review_declined review_errored
            review_not_started review_unreadable reviewers_pending
            review_exceeds_daily_cap review_keeps_failing review_pending review_request_rejected
            review_timed_out reviewer_quota round_limit round_needs_approval scratch_branch_rejected service_problem
            shipped single_iteration_over status_needs_approval
            stopped task_claimed task_unclaimed unknown unreadable_row weakened_tests
            waits_for_resume worker_failed worker_still_unavailable worker_unavailable worker_unsuitable
            working write_limit write_not_shown write_unconfirmed""";

    private static LoopStatus statusWith(Cause cause) {
        return new LoopStatus(LoopState.HANDED_OFF, Phase.IDLE, cause, 1, 2, null, null, MonitoringMode.NONE);
    }

    /** Each row is a cause as it is stored, a part of the operator's text, and a part of the author's. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"type": "round_limit", "rounds": 1} \
                | the 1 round that it is allowed (reviewloop.max-rounds), and has not converged. Read the recap, and resume to \
                | the 1 round that it is allowed, and has not converged. Read the recap, and comment `/reviewloop resume` to
            {"type": "checks_fail_after_repair", "head": "abcdef0123", "checks": ["build", "lint"]} \
                | build, lint. Revert our work (on the dashboard, or with `reviewloop revert 7`), fix \
                | after our push, abcdef0, and one try at fixing them did not help: build, lint. Revert our work (on the dashboard), fix
            {"type": "recap_verdict", "round": 10, "rationale": "It drifted.", "splitOffRounds": [2, 3]} \
                | as a patch, which `reviewloop patch 7 --rounds 2,3` saves. Take over \
                | stopped the loop: It drifted. The commits that deserve a pull request of their own are on ReviewLoop's dashboard as a patch. Take
            {"type": "recap_verdict", "round": 10, "rationale": "It drifted.", "splitOffRounds": [], "revert": {"rounds": [3, 4], "hasOwnCommits": true}} \
                | or run `reviewloop recap 7 --verdict revert-and-ship --rounds 3,4`. Take over \
                | give that verdict yourself on ReviewLoop's dashboard. Take over
            {"type": "push_rejected", "branch": "topic", "message": "Sign it.", "needsSignature": true} \
                | Sign it. Set reviewloop.commit.signing.ssh-key or reviewloop.commit.signing.openpgp-key to \
                | Sign it. Ask whoever runs ReviewLoop to sign its commits and comment `/reviewloop resume`, or apply
            {"type": "daily_spend_cap", "cap": 12.5} \
                | the cap of $12.50 (reviewloop.spend.per-day). The loop goes on at midnight UTC. To go on sooner \
                | the cap of $12.50. The loop goes on at midnight UTC.
            {"type": "disk_full", "detail": "/var/data is full."} \
                | /var/data is full. The loop then goes on by itself. \
                | ReviewLoop's disk is full. Whoever runs ReviewLoop has to free some space.
            {"type": "worker_failed", "role": "The judge", "twice": true, "error": {"detail": "It timed out.", "hasOutput": true}} \
                | The judge failed twice. It timed out. The loop's page and the service's log have its output. Resume to try again. \
                | The judge failed twice. Whoever runs ReviewLoop can see why on its dashboard. Comment `/reviewloop resume` to try again.
            {"type": "open_doubt", "finding": 4, "url": "link", "text": "A part is unreadable.", "doubts": 2} \
                | comment `/reviewloop accept`, use the dashboard, or run `reviewloop decide 4 decline REASON`. \
                | A part is unreadable. Read it at link. The loop cannot converge with 2 doubts open. To accept, comment `/reviewloop accept`. That
            {"type": "round_needs_approval", "round": 3, "content": {"files": 1, "revert": false, "replies": 2, "resolves": 1}} \
                | Round 3 waits for your approval: a commit to 1 file and 2 replies and 1 thread to resolve. \
                | Round 3 waits for your approval: a commit to 1 file and 2 replies and 1 thread to resolve.
            {"type": "round_needs_approval", "round": 3, "content": {"revert": false, "replies": 1, "resolves": 0}, \
                "risk": {"kind": "APPROVED", "approvers": ["ann"]}} \
                | approval: 1 reply. The pull request is approved by ann, and a push could dismiss that. Approve or reject \
                | approval: 1 reply. The pull request is approved by ann, and a push could dismiss that. Approve or reject
            {"type": "unknown", "sentence": "An old sentence."} | An old sentence. | An old sentence.
            """)
    void eachReaderGetsTheRemedyThatTheyCanUse(String json, String forOperator, String forAuthor) {
        LoopStatus status = statusWith(JSON.readValue(json, Cause.class));

        assertThat(CauseText.forOperator(7, status)).contains(forOperator);
        assertThat(CauseText.forAuthor(status)).contains(forAuthor);
    }

    @Test
    void noCauseSendsAPersonToARestRoute() {
        assertThat(BundledResources.read("templates/causes.yml")).doesNotContain("POST", "GET ", "/api/v1");
    }

    @Test
    void aProofStartsWithTheNumberOfOpenEscalations() {
        var proof = new Proof(
                HEAD,
                null,
                null,
                null,
                List.of(),
                false,
                Checks.NONE,
                List.of(),
                List.of(),
                null,
                List.of(),
                List.of(),
                List.of());
        var cause = new Cause.Converged(
                "Copilot", HEAD, false, null, new Cause.OpenChecks(false, List.of("lint"), List.of()), null, null);
        var status = new LoopStatus(LoopState.CONVERGED, Phase.IDLE, cause, 1, 2, proof, null, MonitoringMode.NONE);

        assertThat(List.of(CauseText.forOperator(7, status), CauseText.forAuthor(status)))
                .containsOnly(
                        "2 need you. Copilot reviewed the head, aaaaaaa, and raised nothing new. Checks that fail: lint.");
    }

    @Test
    void wireNamesAreStable() {
        assertThat(Cause.types().stream().map(Cause::wireNameOf)).containsExactlyInAnyOrder(WIRE_NAMES.split("\\s+"));
    }

    static Stream<Class<?>> causes() {
        return Stream.of(Cause.class.getDeclaredClasses())
                .filter(type -> type.isRecord() && Cause.class.isAssignableFrom(type));
    }

    @ParameterizedTest
    @MethodSource("causes")
    void everyCauseIsStoredWholeAndHasASentenceThatHidesTheServiceFromTheAuthor(Class<?> type) {
        for (int variant = 0; variant < 8; variant++) {
            var cause = (Cause) sample(type, "", variant);
            LoopStatus status = statusWith(cause);

            assertThat(JSON.readValue(JSON.writeValueAsString(cause), Cause.class))
                    .isEqualTo(cause);
            assertThat(CauseText.forOperator(7, status)).endsWith(".").doesNotContain("  ", " .", " ,", "{{", "null");
            assertThat(CauseText.forAuthor(status))
                    .endsWith(".")
                    .doesNotContain("  ", " .", " ,", "{{", "null", "/api/", "reviewloop.", "The detail.");
        }
    }

    /** The variants cover every enum constant, both values of a flag, and absent and empty components. */
    private static Object sample(Class<?> type, String name, int variant) {
        if (type.isEnum()) {
            return type.getEnumConstants()[variant % type.getEnumConstants().length];
        }
        if (type == Double.class) {
            return 0.5;
        }
        if (type == List.class) {
            Object item = name.endsWith("ounds") ? (Object) 1 : name.equals("findings") ? (Object) 1L : "item";
            return variant == 1
                            && List.of("unfinished", "required", "failed", "pending", "splitOffRounds")
                                    .contains(name)
                    ? List.of()
                    : List.of(item);
        }
        Object simple = Map.of(
                        String.class,
                        "The %s.".formatted(name),
                        int.class,
                        1,
                        Integer.class,
                        1,
                        long.class,
                        2L,
                        double.class,
                        1.5,
                        boolean.class,
                        variant % 2 == 0,
                        CommitId.class,
                        HEAD,
                        Duration.class,
                        Duration.ofMinutes(2),
                        Instant.class,
                        Instant.EPOCH,
                        Cause.HandOff.class,
                        new Cause.RoundLimit(2))
                .get(type);
        if (simple != null) {
            return simple;
        }
        Object[] components = Stream.of(type.getRecordComponents())
                .map(component -> variant == 1 && isOptional(component)
                        ? null
                        : sample(component.getType(), component.getName(), variant))
                .toArray();
        return BeanUtils.instantiateClass(type.getDeclaredConstructors()[0], components);
    }

    private static boolean isOptional(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
