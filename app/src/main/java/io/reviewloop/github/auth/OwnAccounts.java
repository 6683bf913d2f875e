package io.reviewloop.github.auth;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Every account that the service has written as. An App's login ends in {@code [bot]}. */
public interface OwnAccounts {
    void add(String login);

    Set<String> all();

    static OwnAccounts inMemory() {
        Set<String> logins = ConcurrentHashMap.newKeySet();
        return new OwnAccounts() {
            @Override
            public void add(String login) {
                logins.add(login);
            }

            @Override
            public Set<String> all() {
                return Set.copyOf(logins);
            }
        };
    }
}
