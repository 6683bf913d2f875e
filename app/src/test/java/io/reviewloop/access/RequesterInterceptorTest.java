package io.reviewloop.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.Permission;
import io.reviewloop.github.Person;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.web.method.HandlerMethod;

class RequesterInterceptorTest {
    private static final Requester PERSON = new Requester(new Person(1, "ann"), new RepositoryPermissions() {
        @Override
        public Permission permissionIn(String repository, NodeId id) {
            return Permission.WRITE;
        }

        @Override
        public VisibleRepositories repositoriesWith(Permission needed) {
            return VisibleRepositories.of(Set.of());
        }
    });

    public static final class Routes {
        public void careless() {}

        public void careful(Requester who) {}
    }

    private static boolean passes(Requester who, String route, Class<?>... parameters) throws NoSuchMethodException {
        var request = new MockHttpServletRequest();
        RequesterInterceptor.authorizeWith(any -> Optional.of(who))
                .authorize(() -> null, new RequestAuthorizationContext(request));
        return new RequesterInterceptor()
                .preHandle(request, new MockHttpServletResponse(), new HandlerMethod(new Routes(), route, parameters));
    }

    @Test
    void aRouteWithoutARequesterParameterIsOnlyForOperatorsWithFullScope() throws NoSuchMethodException {
        Requester readOnly = Requester.OPERATOR.withToken(
                new NamedToken(1, "metrics", NamedToken.Scope.READ, null, Instant.EPOCH, null, false));

        assertThat(passes(PERSON, "careful", Requester.class)).isTrue();
        assertThat(passes(Requester.OPERATOR, "careless")).isTrue();
        assertThatThrownBy(() -> passes(PERSON, "careless")).hasMessageContaining("for its operators");
        assertThatThrownBy(() -> passes(readOnly, "careless")).hasMessageContaining("read-only");
    }
}
