/** A refusal. Each API prints it in its own format. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message = '',
    readonly fieldName?: string,
  ) {
    super(message);
  }
}

export const notFound = (message: string): ApiError => new ApiError(404, 'NotFound', message);
export const notAllowed = (message: string): ApiError => new ApiError(405, 'MethodNotAllow', message);
export const serverError = (message: string): ApiError => new ApiError(500, 'ServerError', message);

export function invalid(code: string, message = '', fieldName?: string): ApiError {
  return new ApiError(422, code, message, fieldName);
}
