package io.reviewloop.watch;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.Prospects;
import io.reviewloop.ledger.Watchlist;
import io.reviewloop.loop.Setbacks;
import io.reviewloop.model.Lists;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Prospect;
import io.reviewloop.model.WatchRule;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Finds the pull requests that the watch rules should see, and hands them to {@link Recruiting}. */
@Component
class Scouting {
    private static final Logger log = LoggerFactory.getLogger(Scouting.class);

    /** GitHub's search learns of a change late, so each search goes over this much of the past again. */
    private static final Duration OVERLAP = Duration.ofMinutes(10);

    /** A search gives no more than a thousand results. */
    private static final int MOST_PAGES = 10;

    /** Times have whole seconds, so until one has passed, a second change can hide behind the same time. */
    private static final Duration SETTLED = Duration.ofSeconds(3);

    private static final int MOST_FAILURES = 10;

    private final GitHubs githubs;
    private final Watchlist watchlist;
    private final Recruiting recruiting;
    private final Clock clock;

    /** Spares the overlap a second reading. Forgetting costs points, and nothing else. */
    private final ConcurrentLruCache<Prospects.Found, AtomicBoolean> cued =
            new ConcurrentLruCache<>(10_000, found -> new AtomicBoolean());

    Scouting(GitHubs githubs, Watchlist watchlist, Recruiting recruiting, Clock clock) {
        this.githubs = githubs;
        this.watchlist = watchlist;
        this.recruiting = recruiting;
        this.clock = clock;
    }

    /** One search serves all the rules of an owner, however many repositories they cover. */
    void search(String owner, List<WatchRule.InForce> rules, Tab tab, PatrolNotes notes) {
        Instant begun = clock.instant();
        Instant from = earliest(rules, WatchRule.InForce::searchFrom);
        Instant complete = begun.minus(OVERLAP);
        Instant upTo =
                searchSince(from, owner, rules, tab).filter(complete::isAfter).orElse(complete);
        for (WatchRule.InForce each : rules) {
            watchlist.searchedUpTo(each.rule(), upTo);
        }
        WideSearch wide = notes.wideSearch(owner);
        Instant wideFrom = wide.from(earliest(rules, WatchRule.InForce::since), begun);
        if (wide.isDue(begun) && wideFrom.isBefore(from)) {
            // Noted first, so that one which keeps failing is not paid for at every poll.
            notes.setWideSearch(owner, new WideSearch(begun, wide.continueFrom()));
            Optional<Instant> cutShort = searchSince(wideFrom, owner, rules, tab);
            notes.setWideSearch(
                    owner, new WideSearch(begun, cutShort.filter(from::isAfter).orElse(Instant.EPOCH)));
        }
    }

    private static Instant earliest(List<WatchRule.InForce> rules, Function<WatchRule.InForce, Instant> time) {
        return rules.stream().map(time).min(Comparator.naturalOrder()).orElseThrow();
    }

    /** Gives the time to go on from, if there were too many results. */
    private Optional<Instant> searchSince(Instant from, String owner, List<WatchRule.InForce> rules, Tab tab) {
        List<String> patterns =
                rules.stream().map(each -> each.rule().repository()).distinct().toList();
        Instant begun = clock.instant();
        String repositories = patterns.size() == 1 ? patterns.get(0) : owner + "/*";
        List<Prospects.Page> pages = new ArrayList<>();
        String cursor = null;
        do {
            String after = cursor;
            Prospects.Page page = tab.payFor(() -> githubs.of(owner).prospects().search(repositories, from, after));
            page.found().stream()
                    .filter(found -> rules.stream().anyMatch(each -> each.rule().covers(found.ref())))
                    .forEach(found -> cue(found, begun));
            pages.add(page);
            cursor = page.next();
        } while (cursor != null && pages.size() < MOST_PAGES);

        return pages.size() < MOST_PAGES ? Optional.empty() : Optional.of(goOnFrom(pages.get(MOST_PAGES - 1), from));
    }

    /** After a search that was cut short. It always moves on, even if a thousand changes share one second. */
    private static Instant goOnFrom(Prospects.Page last, Instant from) {
        return last.found().stream()
                .map(Prospects.Found::updatedAt)
                .min(Comparator.naturalOrder())
                .filter(from::isBefore)
                .orElse(from.plusSeconds(1));
    }

    private void cue(Prospects.Found found, Instant searched) {
        AtomicBoolean known = cued.get(found);
        if (!known.get()) {
            watchlist.cue(found.id(), found.ref().owner(), clock.instant());
            known.set(found.updatedAt().plus(SETTLED).isBefore(searched));
        }
    }

    /** Deals with one batch of the owner's cues, and says whether another should follow at once. */
    boolean examine(String owner, List<WatchRule.InForce> rules, Tab tab) {
        List<Watchlist.Cue> cues = watchlist.cues(owner, Prospects.BATCH);
        if (cues.isEmpty()) {
            return false;
        }
        try {
            return examine(cues, owner, rules, tab) && cues.size() == Prospects.BATCH;
        } catch (GitHubException e) {
            // No cue is charged with this failure, or an outage would use their tries up.
            if (e.kind() == GitHubException.Kind.UNAVAILABLE && cues.size() > 1) {
                examine(Lists.anyHalfOf(cues), owner, rules, tab);
            }
            throw e;
        }
    }

    /** Whether all were dealt with. */
    private boolean examine(List<Watchlist.Cue> cues, String owner, List<WatchRule.InForce> rules, Tab tab) {
        List<NodeId> ids = cues.stream().map(Watchlist.Cue::nodeId).toList();
        Prospects.Reading reading =
                tab.payFor(() -> githubs.of(owner).prospects().read(ids));
        boolean allDone = true;
        for (Watchlist.Cue cue : cues) {
            Prospect prospect = reading.prospects().get(cue.nodeId());
            boolean done = prospect == null ? !reading.failed().contains(cue.nodeId()) : consider(prospect, rules, tab);
            settle(cue, done);
            allDone &= done;
        }
        return allDone;
    }

    private boolean consider(Prospect prospect, List<WatchRule.InForce> rules, Tab tab) {
        try {
            recruiting.consider(prospect, rules, tab::addPoint);
            return true;
        } catch (RuntimeException e) {
            log.atWarn()
                    .setCause(Setbacks.isForeseen(e) ? null : e)
                    .log(
                            "{}: the watch rules could not be applied. {}",
                            prospect.pullRequest().ref(),
                            e.getMessage());
            return false;
        }
    }

    private void settle(Watchlist.Cue cue, boolean done) {
        if (done) {
            watchlist.remove(cue);
            return;
        }
        WatchOutcome.FAILED.count();
        if (cue.failures() + 1 < MOST_FAILURES) {
            watchlist.failed(cue);
        } else {
            log.warn(
                    "The watch rules pass over {} until it changes again, after {} failures.",
                    cue.nodeId(),
                    MOST_FAILURES);
            watchlist.remove(cue);
        }
    }
}
