package io.reviewloop.enrolment;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.JobExecutionContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Applies the watch rules once to all owners, within a share of each credential's quota. */
@Component
record EnrolmentJob(
        EnrolmentScheduler schedule,
        EnrolmentCandidateSearch candidateSearch,
        EnrolmentStore enrolmentStore,
        GitHubClientRegistry githubs,
        Clock clock)
        implements WatchJob.Work {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentJob.class);

    @Override
    public void run(JobExecutionContext context) {
        if (!schedule.hasRules()) {
            // Another node scheduled this job. This node has no watch rules, so running it here would discard the
            // queued candidates.
            return;
        }
        var jobState = new EnrolmentJobState(context.getJobDetail().getJobDataMap());
        boolean periodicRun = EnrolmentScheduler.isPeriodicRun(context.getTrigger());
        if (periodicRun) {
            enrolmentStore.enqueueLabelBoundLoopsAfterPass(clock.instant());
        }
        Map<String, List<WatchRule.Active>> rules = schedule.rulesInForce().stream()
                .collect(Collectors.groupingBy(each -> each.rule().owner()));
        // The least recently searched owner goes first, so that owners that share a credential take turns.
        List<String> owners = Stream.concat(
                        enrolmentStore.listQueuedOwners().stream(),
                        periodicRun ? rules.keySet().stream() : Stream.empty())
                .distinct()
                .sorted(Comparator.comparing(jobState::lastSearch))
                .toList();
        for (String owner : owners) {
            try {
                processOwner(owner, rules.getOrDefault(owner, List.of()), periodicRun, jobState);
            } catch (GitHubException e) {
                EnrolmentOutcome.FAILED.count();
                if (jobState.recordError(owner, String.valueOf(e.getMessage()))) {
                    log.warn("The watch rules for {} cannot be applied. {}", owner, e.getMessage());
                }
            }
        }
    }

    private void processOwner(
            String owner, List<WatchRule.Active> rules, boolean periodicRun, EnrolmentJobState jobState) {
        GitHubClient github = githubs.clientFor(owner);
        Instant now = clock.instant();
        EnrolmentRateLimiter pace = jobState.paceOf(github);
        if (!pace.mayRead(now)) {
            return;
        }
        var apiCostMeter = new ApiCostMeter(github, jobState, clock);
        try {
            if (periodicRun && !rules.isEmpty() && pace.maySearch(jobState.lastSearch(owner), now)) {
                jobState.setLastSearch(owner, now);
                candidateSearch.search(owner, rules, apiCostMeter, jobState);
                jobState.clearError(owner);
            }
        } finally {
            // Process the queued candidates even if the search failed, because GitHub's search can be down on its own.
            if (candidateSearch.processQueued(owner, rules, apiCostMeter)) {
                schedule.runSoon();
            }
        }
    }
}
