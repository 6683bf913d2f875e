package io.reviewloop.watch;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Watchlist;
import io.reviewloop.loop.WatchJob;
import io.reviewloop.model.WatchRule;
import io.reviewloop.rules.WatchPace;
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

/** One run of the watch rules over all owners, within a share of each credential's points. */
@Component
record Patrol(WatchSchedule schedule, Scouting scouting, Watchlist watchlist, GitHubs githubs, Clock clock)
        implements WatchJob.Work {
    private static final Logger log = LoggerFactory.getLogger(Patrol.class);

    @Override
    public void run(JobExecutionContext context) {
        if (!schedule.hasRules()) {
            // Another node's job. Here its cues would be used up with no rule to see them.
            return;
        }
        var notes = new PatrolNotes(context.getJobDetail().getJobDataMap());
        boolean sweeping = WatchSchedule.isSweep(context.getTrigger());
        if (sweeping) {
            watchlist.cueLeashedThatHadAPass(clock.instant());
        }
        Map<String, List<WatchRule.InForce>> rules = schedule.rulesInForce().stream()
                .collect(Collectors.groupingBy(each -> each.rule().owner()));
        // Owners that share a credential take turns.
        List<String> owners = Stream.concat(
                        watchlist.cuedOwners().stream(), sweeping ? rules.keySet().stream() : Stream.empty())
                .distinct()
                .sorted(Comparator.comparing(notes::lastSearch))
                .toList();
        for (String owner : owners) {
            try {
                visit(owner, rules.getOrDefault(owner, List.of()), sweeping, notes);
            } catch (GitHubException e) {
                WatchOutcome.FAILED.count();
                if (notes.addComplaint(owner, String.valueOf(e.getMessage()))) {
                    log.warn("The watch rules for {} cannot be applied. {}", owner, e.getMessage());
                }
            }
        }
    }

    private void visit(String owner, List<WatchRule.InForce> rules, boolean sweeping, PatrolNotes notes) {
        GitHub github = githubs.of(owner);
        Instant now = clock.instant();
        WatchPace pace = notes.paceOf(github);
        if (!pace.mayRead(now)) {
            return;
        }
        var tab = new Tab(github, notes, clock);
        try {
            if (sweeping && !rules.isEmpty() && pace.maySearch(notes.lastSearch(owner), now)) {
                notes.setLastSearch(owner, now);
                scouting.search(owner, rules, tab, notes);
                notes.removeComplaint(owner);
            }
        } finally {
            // Search can be down by itself.
            if (scouting.examine(owner, rules, tab)) {
                schedule.runSoon();
            }
        }
    }
}
