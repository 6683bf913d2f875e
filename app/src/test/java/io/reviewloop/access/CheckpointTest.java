package io.reviewloop.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.model.NamedToken;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import io.reviewloop.model.Visibility;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.web.method.HandlerMethod;

class CheckpointTest {
    private static final Requester PERSON = new Requester(
            new Person(1, "ann"),
            new Rights() {
                @Override
                public Permission in(String repository, NodeId id) {
                    return Permission.WRITE;
                }

                @Override
                public Visibility where(Permission needed) {
                    return Visibility.of(Set.of());
                }
            },
            null);

    public static final class Routes {
        public void careless() {}

        public void careful(Requester who) {}
    }

    private static boolean passes(Requester who, String route, Class<?>... parameters) throws NoSuchMethodException {
        var request = new MockHttpServletRequest();
        Checkpoint.admitting(any -> Optional.of(who)).authorize(() -> null, new RequestAuthorizationContext(request));
        return new Checkpoint()
                .preHandle(request, new MockHttpServletResponse(), new HandlerMethod(new Routes(), route, parameters));
    }

    @Test
    void aRouteThatDoesNotAskWhoCallsIsForOperatorsWithFullScope() throws NoSuchMethodException {
        Requester readOnly = Requester.OPERATOR.using(
                new NamedToken(1, "metrics", NamedToken.Scope.READ, null, Instant.EPOCH, null, false));

        assertThat(passes(PERSON, "careful", Requester.class)).isTrue();
        assertThat(passes(Requester.OPERATOR, "careless")).isTrue();
        assertThatThrownBy(() -> passes(PERSON, "careless")).hasMessageContaining("for its operators");
        assertThatThrownBy(() -> passes(readOnly, "careless")).hasMessageContaining("read-only");
    }
}
