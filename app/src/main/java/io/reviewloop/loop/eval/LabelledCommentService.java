package io.reviewloop.loop.eval;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.RepositoryName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Exports past triage decisions as labelled comments, for comparing judges and rubrics. */
@Service
public record LabelledCommentService(LabelledCommentStore labels) {
    public List<LabelledComment> list(
            Requester requester, @Nullable String repository, boolean peopleOnly, long afterId, int limit) {
        return labels.list(requester.readable(), RepositoryName.asFilter(repository), peopleOnly, afterId, limit);
    }
}
