package io.pqtrust.adapter;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.stereotype.Component;

/**
 * Has PostgreSQL plan each of the adapter's statements once. It would plan one that takes an array afresh each time,
 * which costs more than running it. A plan that is kept must use its index even if the table was small when it was made.
 */
@Component
final class PlannerSettings implements BeanPostProcessor {
    private static final String SETTINGS = """
            ; SELECT set_config('plan_cache_mode', 'force_generic_plan', false),
                set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false)""";

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof HikariDataSource pool) {
            pool.setConnectionInitSql(pool.getConnectionInitSql() + SETTINGS);
        }
        return bean;
    }
}
