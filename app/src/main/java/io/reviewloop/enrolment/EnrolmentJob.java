package io.reviewloop.enrolment;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.jobs.CredentialJob;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the watch rules to the owners that use one credential, within a share of its quota. */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public record EnrolmentJob(
        EnrolmentScheduler schedule,
        EnrolmentCandidateSearch candidateSearch,
        EnrolmentStore store,
        CredentialJobScheduler jobs,
        GitHubClientRegistry githubs,
        Clock clock)
        implements CredentialJob {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentJob.class);

    @Override
    public void run(String credential, JobExecutionContext context) {
        if (!schedule.hasRules()) {
            // Another node scheduled this job. Running it here would discard the queued candidates.
            return;
        }
        var jobState = new EnrolmentJobState(context.getJobDetail().getJobDataMap());
        boolean periodicRun = CredentialJobScheduler.isPeriodicRun(context);
        // The least recently searched owner goes first, so that owners that share a credential take turns.
        List<String> owners =
                githubs.ownersUsing(credential, periodicRun ? schedule::listOwners : store::listQueuedOwners).stream()
                        .sorted(Comparator.comparing(jobState::lastSearch))
                        .toList();
        for (String owner : owners) {
            try {
                List<WatchRule.Active> rules = schedule.rulesInForce(owner);
                process(new WatchedOwner(owner, rules, githubs.clientFor(owner), jobState, clock), periodicRun);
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
                jobs.runSoon(owner.github().name(), EnrolmentJob.class);
            }
        }
    }
}
