//! Keeps what a thread has set up, such as sandboxes, for the threads of the next step.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) struct Spares<T>(Mutex<Vec<T>>);

/// Goes back to its [`Spares`] when it is dropped.
pub(super) struct Lease<'a, T>(&'a Spares<T>, Option<T>);

impl<T> Spares<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_or<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Lease<'_, T>, E> {
        let spare = self.lock().pop();
        Ok(Lease(self, Some(spare.map_or_else(make, Ok)?)))
    }
}

impl<T> Deref for Lease<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.1.as_ref().expect("it is taken only on drop")
    }
}

impl<T> DerefMut for Lease<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.1.as_mut().expect("it is taken only on drop")
    }
}

impl<T> Drop for Lease<'_, T> {
    fn drop(&mut self) {
        self.0.lock().extend(self.1.take());
    }
}
