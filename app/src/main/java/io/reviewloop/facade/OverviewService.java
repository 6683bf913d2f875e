package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.LoopSearch;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Views;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Attention;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.History;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import io.reviewloop.model.Status;
import io.reviewloop.rules.Spend;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The part of the facade that gathers what a page shows. */
@Service
public class OverviewService {
    /** An open page asks again every few seconds, and each look at GitHub costs a point. */
    private static final Duration HEAD_IS_FRESH = Duration.ofMinutes(1);

    public record Listing<T>(List<T> items, int total) {}

    private record SeenHead(Optional<String> oid, Instant at) {}

    private final Store store;
    private final LoopSearch search;
    private final Views views;
    private final Admission admission;
    private final Policy.Limits limits;
    private final Clock clock;
    private final Map<Proof, SeenHead> heads = new ConcurrentHashMap<>();
    private final Permits permits;

    OverviewService(
            Store store,
            LoopSearch search,
            Views views,
            Admission admission,
            Policy.Limits limits,
            Clock clock,
            Permits permits) {
        this.store = store;
        this.search = search;
        this.views = views;
        this.admission = admission;
        this.limits = limits;
        this.clock = clock;
        this.permits = permits;
    }

    /** Only where they can do something about it. */
    public Listing<Attention> needsYou(Requester who, int offset, int limit) {
        LoopSearch.Found found = search.needingAPerson(who.writable(), offset, limit);
        return new Listing<>(found.loops().stream().map(this::attention).toList(), found.total());
    }

    /** The same loops, without their details. */
    public Listing<LoopView> news(Requester who, int limit) {
        return listing(search.needingAPerson(who.writable(), 0, limit));
    }

    private Listing<LoopView> listing(LoopSearch.Found found) {
        return new Listing<>(found.loops().stream().map(views::of).toList(), found.total());
    }

    public Listing<LoopView> search(Requester who, String text, @Nullable LoopState state, int offset, int limit) {
        return listing(search.matching(who.readable(), Prose.storable(text.strip()), state, offset, limit));
    }

    public Attention attention(Requester who, long id) {
        return attention(permits.read(who, id));
    }

    private Attention attention(Loop loop) {
        Status status = loop.status();
        List<FindingView> escalations = status.needsYou() == 0 || status.state() == LoopState.CLOSED
                ? List.of()
                : store.findings().list(loop.id(), 0, Integer.MAX_VALUE).stream()
                        .filter(Finding::needsYou)
                        .map(FindingView::of)
                        .toList();
        Recap recap = status.state() != LoopState.HANDED_OFF
                ? null
                : store.recaps().of(loop.id()).stream()
                        .filter(each -> !each.letsLoopGoOn())
                        .findFirst()
                        .orElse(null);
        List<Change> changes = store.changes().of(loop.id());
        boolean writes = status.state() != LoopState.CLOSED && loop.options().mode() != Mode.DRY_RUN;
        List<Change> revertible =
                changes.stream().filter(change -> writes && change.stands()).toList();
        return new Attention(
                views.of(loop),
                escalations,
                status.proposalId() == null ? null : store.proposals().view(status.proposalId()),
                recap,
                revertible.isEmpty()
                        ? null
                        : revertible.get(revertible.size() - 1).commit(),
                revertible.stream().map(Change::round).distinct().toList(),
                status.state().hasEnded()
                        && !changes.isEmpty()
                        && changes.get(changes.size() - 1).isUnpushed());
    }

    /** Takes a loop out of "needs you" until there is news of it. */
    public void dismiss(Requester who, long id) {
        permits.write(who, id);
        store.transactions().executeWithoutResult(transaction -> {
            store.loops().dismiss(id);
            store.journal().add(id, who.did("Dismissed the loop from \"needs you\"."));
        });
    }

    public History history(Requester who, long id, int latestRounds) {
        Ledger ledger = store.ledger(permits.read(who, id));
        List<Round> rounds = ledger.rounds();
        List<History.Entry> entries = IntStream.iterate(ledger.round(), number -> number >= 0, number -> number - 1)
                .limit(latestRounds)
                .mapToObj(number -> entry(ledger, rounds, number))
                .filter(entry -> entry.round() != null || !entry.findings().isEmpty())
                .toList();
        int covered = ledger.recaps().stream().mapToInt(Recap::round).max().orElse(0);
        int interval = limits.recapInterval();
        return new History(
                rounds, entries, ledger.recaps(), interval, (covered / interval + 1) * interval, Spend.of(rounds));
    }

    private History.Entry entry(Ledger ledger, List<Round> rounds, int number) {
        List<Finding> findings = ledger.findings(finding -> finding.remark().round() == number);
        List<History.Commit> commits = ledger.changes().stream()
                .filter(change -> findings.stream().anyMatch(finding -> finding.isIn(change)))
                .map(change -> new History.Commit(
                        change.commit(),
                        findings.stream()
                                .filter(finding -> finding.isIn(change))
                                .map(Finding::id)
                                .toList(),
                        store.changes().patchOf(change).text(),
                        store.changes().verifyLogOf(change)))
                .toList();
        return new History.Entry(
                number,
                rounds.stream()
                        .filter(round -> round.round() == number)
                        .findFirst()
                        .orElse(null),
                findings.stream().map(FindingView::of).toList(),
                commits,
                ledger.recaps().stream()
                        .filter(recap -> recap.round() == number)
                        .findFirst()
                        .orElse(null));
    }

    /** A loop that has ended need not be watched, so this asks GitHub. Empty if there is no proof, or GitHub cannot say. */
    public Optional<String> headNow(Requester who, long id) {
        Loop loop = permits.read(who, id);
        Proof proof = loop.status().proof();
        if (proof == null) {
            return Optional.empty();
        }
        heads.values().removeIf(seen -> seen.at().plus(HEAD_IS_FRESH).isBefore(clock.instant()));
        return heads.computeIfAbsent(proof, key -> new SeenHead(admission.headOf(loop), clock.instant()))
                .oid();
    }

    public Optional<ApiBudget> budget(Requester who) {
        who.requireOperator(Permission.READ);
        return admission.githubs().tightestBudget();
    }
}
