package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Labels;
import io.reviewloop.model.LabelledComment;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Gives out the loops' own history as labelled comments, on which judges and rubrics can be compared. */
@Service
public class LabelService {
    private final Labels labels;

    LabelService(Labels labels) {
        this.labels = labels;
    }

    /** Oldest first. */
    public List<LabelledComment> list(
            Requester who, @Nullable String repository, boolean peopleOnly, long afterId, int limit) {
        return labels.list(who.readable(), RepositoryName.asFilter(repository), peopleOnly, afterId, limit);
    }
}
