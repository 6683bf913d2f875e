package io.reviewloop.watch;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Watchlist;
import io.reviewloop.loop.Meters;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.WatchRule;
import io.reviewloop.rules.WatchPace;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the watch rules, once in the cluster and within a share of each credential's points. Quartz stores this class's name, so it keeps it. */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
final class WatchJob implements Job {
    private static final Logger log = LoggerFactory.getLogger(WatchJob.class);

    private static final long USUAL_POINTS_AN_HOUR = 5000;

    private static final String PAID_UNTIL = "paidUntil ";
    private static final String SEARCHED = "searched ";
    private static final String COMPLAINT = "complaint ";

    private final WatchSchedule schedule;
    private final Scouting scouting;
    private final Watchlist watchlist;
    private final GitHubs githubs;
    private final Clock clock;

    WatchJob(WatchSchedule schedule, Scouting scouting, Watchlist watchlist, GitHubs githubs, Clock clock) {
        this.schedule = schedule;
        this.scouting = scouting;
        this.watchlist = watchlist;
        this.githubs = githubs;
        this.clock = clock;
    }

    @Override
    public void execute(JobExecutionContext context) {
        if (!schedule.hasRules()) {
            // Another node's job. Here its cues would be used up with no rule to see them.
            return;
        }
        JobDataMap shared = context.getJobDetail().getJobDataMap();
        boolean sweeping = WatchSchedule.isSweep(context.getTrigger());
        if (sweeping) {
            watchlist.cueLeashedThatHadAPass(clock.instant());
        }
        Map<String, List<WatchRule.InForce>> rules = schedule.rules().stream()
                .collect(Collectors.groupingBy(each -> each.rule().owner()));
        // Owners that share a credential take turns.
        List<String> owners = Stream.concat(
                        watchlist.cuedOwners().stream(), sweeping ? rules.keySet().stream() : Stream.empty())
                .distinct()
                .sorted(Comparator.comparing(owner -> time(shared, SEARCHED + owner)))
                .toList();
        for (String owner : owners) {
            try {
                visit(owner, rules.getOrDefault(owner, List.of()), sweeping, shared);
            } catch (GitHubException e) {
                Meters.watched("failed");
                if (!Objects.equals(shared.put(COMPLAINT + owner, (Object) e.getMessage()), e.getMessage())) {
                    log.warn("The watch rules for {} cannot be applied. {}", owner, e.getMessage());
                }
            }
        }
    }

    private void visit(String owner, List<WatchRule.InForce> rules, boolean sweeping, JobDataMap shared) {
        GitHub github = githubs.of(owner);
        Instant now = clock.instant();
        WatchPace pace = paceOf(github, shared);
        if (!pace.mayRead(now)) {
            return;
        }
        Runnable onPoint = () -> chargePoint(github, shared);
        try {
            if (sweeping && !rules.isEmpty() && pace.maySearch(time(shared, SEARCHED + owner), now)) {
                shared.put(SEARCHED + owner, now.toString());
                scouting.search(owner, rules, onPoint);
                shared.remove(COMPLAINT + owner);
            }
        } finally {
            // Search can be down by itself.
            if (scouting.examine(owner, rules, onPoint)) {
                schedule.runSoon();
            }
        }
    }

    private void chargePoint(GitHub github, JobDataMap shared) {
        long pointsAnHour = github.budget().map(ApiBudget::limit).orElse(USUAL_POINTS_AN_HOUR);
        WatchPace pace = paceOf(github, shared).afterPoint(pointsAnHour, clock.instant());
        shared.put(PAID_UNTIL + github.name(), pace.paidUntil().toString());
    }

    private static WatchPace paceOf(GitHub github, JobDataMap shared) {
        return new WatchPace(time(shared, PAID_UNTIL + github.name()));
    }

    private static Instant time(JobDataMap shared, String key) {
        return shared.containsKey(key) ? Instant.parse(shared.getString(key)) : Instant.EPOCH;
    }
}
