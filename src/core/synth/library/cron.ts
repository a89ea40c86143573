/** Each field is `*` unless given. */
export interface CronOptions {
  readonly minute?: string;
  readonly hour?: string;
  readonly day?: string;
  readonly month?: string;
  readonly weekDay?: string;
}

/** A CronJob's schedule. */
export class Cron {
  static everyMinute(): Cron {
    return new Cron();
  }

  static hourly(): Cron {
    return new Cron({ minute: '0' });
  }

  static daily(): Cron {
    return new Cron({ minute: '0', hour: '0' });
  }

  static weekly(): Cron {
    return new Cron({ minute: '0', hour: '0', weekDay: '0' });
  }

  static monthly(): Cron {
    return new Cron({ minute: '0', hour: '0', day: '1' });
  }

  static annually(): Cron {
    return new Cron({ minute: '0', hour: '0', day: '1', month: '1' });
  }

  static schedule(options: CronOptions): Cron {
    return new Cron(options);
  }

  readonly expressionString: string;

  constructor({ minute, hour, day, month, weekDay }: CronOptions = {}) {
    this.expressionString = [minute, hour, day, month, weekDay].map((field) => field ?? '*').join(' ');
  }
}
