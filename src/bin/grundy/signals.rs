//! With `--store`, a request to end (SIGTERM or SIGHUP) waits until the tables are saved.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use grundy::Stopper;

/// The signal that has come, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
static IS_IDLE: AtomicBool = AtomicBool::new(false);

/// Runs a wait for the user, before which everything has been saved.
pub fn while_idle<T>(wait: impl FnOnce() -> T) -> T {
    IS_IDLE.store(true, Ordering::SeqCst);
    end_if_asked();
    let result = wait();
    IS_IDLE.store(false, Ordering::SeqCst);
    result
}

/// Ends the process by the signal itself, so that its parent sees why.
pub fn end_if_asked() {
    #[cfg(unix)]
    if let signal @ 1.. = PENDING.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

#[cfg(not(unix))]
pub fn save_before_ending(_: Stopper) {}

#[cfg(unix)]
pub fn save_before_ending(stopper: Stopper) {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    /// Output that nobody reads could otherwise keep the process alive for ever.
    const GRACE: std::time::Duration = std::time::Duration::from_secs(60);

    let wanted = [SIGTERM]
        .into_iter()
        .chain((!ignores_hangups()).then_some(SIGHUP));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else {
        return;
    };
    std::thread::spawn(move || {
        PENDING.store(signals.forever().next().unwrap_or(0), Ordering::SeqCst);
        stopper.interrupt();
        if !IS_IDLE.load(Ordering::SeqCst) {
            std::thread::sleep(GRACE);
        }
        end_if_asked();
    });
}

/// A run under `nohup` must go on. Only Linux says so; elsewhere, `nohup` leaves no terminal.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or_else(
        || !std::io::IsTerminal::is_terminal(&std::io::stderr()),
        |mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1,
    )
}
