package io.reviewloop.startup;

import io.reviewloop.access.SignInSettings;
import io.reviewloop.enrolment.WatchRuleList;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.guard.policy.GuardSettings;
import io.reviewloop.loop.CommitStatusSetting;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.codingagent.CodingAgentSettings;
import io.reviewloop.loop.commit.CommitSettings;
import io.reviewloop.notification.NotifySettings;
import io.reviewloop.platform.PublicUrl;
import io.reviewloop.worker.WorkerSettings;
import io.reviewloop.workspace.build.VerifySettings;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanRegistrar;
import org.springframework.beans.factory.BeanRegistry;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** Makes a bean of each part of the settings, so that a feature depends only on its own. */
class SettingsRegistrar implements BeanRegistrar {
    @Override
    public void register(BeanRegistry beans, Environment environment) {
        register(beans, GitHubSettings.class, Settings::github);
        register(beans, VerifySettings.class, Settings::verify);
        register(beans, WorkerSettings.class, Settings::worker);
        register(beans, CodingAgentSettings.class, Settings::codingAgent);
        register(beans, CommitSettings.class, Settings::commit);
        register(beans, GuardSettings.class, Settings::guard);
        register(beans, SignInSettings.class, Settings::signIn);
        register(beans, NotifySettings.class, Settings::notifications);
        register(beans, LoopSettings.Poll.class, Settings::poll);
        register(beans, LoopSettings.Keep.class, Settings::keep);
        register(beans, CommitStatusSetting.class, Settings::status);
        register(beans, WatchRuleList.class, settings -> new WatchRuleList(settings.watchRules()));
        register(beans, PublicUrl.class, settings -> new PublicUrl(settings.linkBase()));
        // The limits are behind a supplier, so that tests can change them without a restart.
        beans.registerBean(
                "limits",
                new ParameterizedTypeReference<Supplier<LoopPolicy.Limits>>() {},
                bean -> bean.supplier(context ->
                        SingletonSupplier.of(context.bean(Settings.class).limits())));
    }

    private static <T> void register(BeanRegistry beans, Class<T> type, Function<Settings, T> part) {
        String name = StringUtils.uncapitalize(type.getSimpleName());
        beans.registerBean(name, type, bean -> bean.supplier(context -> part.apply(context.bean(Settings.class))));
    }
}
