package io.reviewloop.enrolment;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the watch rules to all owners, within a share of each credential's quota. Only one node runs it at a time.
 * Quartz stores this class's name, so renaming it needs a migration.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public record EnrolmentJob(
        EnrolmentScheduler schedule,
        EnrolmentCandidateSearch candidateSearch,
        EnrolmentStore store,
        GitHubClientRegistry githubs,
        Clock clock)
        implements Job {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentJob.class);

    @Override
    public void execute(JobExecutionContext context) {
        if (!schedule.hasRules()) {
            // Another node scheduled this job. Running it here would discard the queued candidates.
            return;
        }
        var jobState = new EnrolmentJobState(context.getJobDetail().getJobDataMap());
        boolean periodicRun = EnrolmentScheduler.isPeriodicRun(context.getTrigger());
        if (periodicRun) {
            store.enqueueLabelBoundLoopsAfterPass(clock.instant());
        }
        Map<String, List<WatchRule.Active>> rules = schedule.rulesInForce().stream()
                .collect(Collectors.groupingBy(each -> each.rule().owner()));
        // The least recently searched owner goes first, so that owners that share a credential take turns.
        Stream<String> searched = periodicRun ? rules.keySet().stream() : Stream.empty();
        List<String> owners = Stream.concat(store.listQueuedOwners().stream(), searched)
                .distinct()
                .sorted(Comparator.comparing(jobState::lastSearch))
                .toList();
        for (String owner : owners) {
            try {
                List<WatchRule.Active> own = rules.getOrDefault(owner, List.of());
                process(new WatchedOwner(owner, own, githubs.clientFor(owner), jobState, clock), periodicRun);
            } catch (GitHubException e) {
                EnrolmentOutcome.FAILED.count();
                if (jobState.recordError(owner, String.valueOf(e.getMessage()))) {
                    log.warn("The watch rules for {} cannot be applied. {}", owner, e.getMessage());
                }
            }
        }
    }

    private void process(WatchedOwner owner, boolean periodicRun) {
        EnrolmentJobState jobState = owner.jobState();
        Instant now = clock.instant();
        EnrolmentRateLimiter pace = jobState.paceOf(owner.github());
        if (!pace.mayRead(now)) {
            return;
        }
        try {
            if (periodicRun && !owner.rules().isEmpty() && pace.maySearch(jobState.lastSearch(owner.name()), now)) {
                jobState.setLastSearch(owner.name(), now);
                candidateSearch.search(owner);
                jobState.clearError(owner.name());
            }
        } finally {
            // Process the queued candidates even if the search failed, because GitHub's search can be down on its own.
            if (candidateSearch.processQueued(owner)) {
                schedule.runSoon();
            }
        }
    }
}
