package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.LoopSearch;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Views;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Attention;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Status;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The part of the facade that finds loops, and what each needs of a person. */
@Service
public class OverviewService {
    public record Listing<T>(List<T> items, int total) {}

    private final Store store;
    private final LoopSearch search;
    private final Views views;
    private final GitHubs githubs;

    private final Permits permits;

    OverviewService(Store store, LoopSearch search, Views views, GitHubs githubs, Permits permits) {
        this.store = store;
        this.search = search;
        this.views = views;
        this.githubs = githubs;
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
        List<Change> changes = store.changes().of(loop.id());
        boolean writes = status.state() != LoopState.CLOSED && loop.options().mode() != Mode.DRY_RUN;
        List<Change> revertible =
                writes ? changes.stream().filter(Change::stands).toList() : List.of();
        return new Attention(
                views.of(loop),
                escalations(loop),
                status.proposalId() == null ? null : store.proposals().view(status.proposalId()),
                recapThatStopped(loop).orElse(null),
                Lists.last(revertible).map(Change::commit).orElse(null),
                revertible.stream().map(Change::round).distinct().toList(),
                status.state().hasEnded()
                        && Lists.last(changes).filter(Change::isUnpushed).isPresent(),
                loop.isLive());
    }

    private List<FindingView> escalations(Loop loop) {
        if (loop.status().needsYou() == 0 || loop.status().state() == LoopState.CLOSED) {
            return List.of();
        }
        return store.findings().list(loop.id(), 0, Integer.MAX_VALUE).stream()
                .filter(Finding::needsYou)
                .map(FindingView::of)
                .toList();
    }

    private Optional<Recap> recapThatStopped(Loop loop) {
        if (loop.status().state() != LoopState.HANDED_OFF) {
            return Optional.empty();
        }
        return store.recaps().of(loop.id()).stream()
                .filter(recap -> !recap.letsLoopGoOn())
                .findFirst();
    }

    /** Takes a loop out of "needs you" until there is news of it. */
    public void dismiss(Requester who, long id) {
        permits.write(who, id);
        store.transactions().executeWithoutResult(transaction -> {
            store.loops().dismiss(id);
            store.journal().add(id, who.did("Dismissed the loop from \"needs you\"."));
        });
    }

    public Optional<ApiBudget> budget(Requester who) {
        who.requireOperator(Permission.READ);
        return githubs.tightestBudget();
    }
}
