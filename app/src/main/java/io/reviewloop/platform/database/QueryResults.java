package io.reviewloop.platform.database;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;

/** The rows of queries that were sent together. */
public final class QueryResults {
    private final Map<Query<?>, List<?>> rows = new HashMap<>();

    QueryResults(List<Query<?>> queries, Statement executed) throws SQLException {
        for (Query<?> query : queries) {
            rows.put(
                    query,
                    new RowMapperResultSetExtractor<>(ResultRow.mapper(query.reader()))
                            .extractData(executed.getResultSet()));
            executed.getMoreResults();
        }
    }

    @SuppressWarnings("unchecked") // The query's own reader made the rows.
    public <T> List<T> list(Query<T> query) {
        return (List<T>) requireNonNull(rows.get(query), "The query was not sent");
    }

    public <T> Optional<T> optional(Query<T> query) {
        return DataAccessUtils.optionalResult(list(query));
    }

    public <T> T single(Query<T> query) {
        return DataAccessUtils.requiredSingleResult(list(query));
    }
}
